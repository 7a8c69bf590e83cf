recipe: default.v1
assistant_id: pizza
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
  - name: LogisticRegressionClassifier
  - name: RegexEntityExtractor
policies:
  - name: RulePolicy

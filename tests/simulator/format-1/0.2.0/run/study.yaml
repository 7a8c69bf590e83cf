format: 1
name: venues
dialogues: 60
domain:
  name: venues
  database:
  - {name: Nila, food: thai, area: north, phone: '0123', visits: '5'}
  - {name: Café Pré, food: french, area: north, phone: '0456', visits: '2'}
  - {name: Uno, food: thai, area: south, phone: 0789, visits: '1'}
  - {name: Bo, food: greek, area: east, phone: 0999, visits: '1'}
  tasks:
    find:
      kind: search
      slots: [food, area]
      wishes: {food: 0.9, area: 0.5}
      details: [phone]
      unmatched: {food: 0.2}
      popularity: visits
users:
- {name: hasty, another: 0.2, relents: 0.1, barge_in: 0.2}
channel:
  lost: 0.05
  inserted: 0.02
  retry_error: 0.2
  same_wrong_value: 0.5
  slots:
    food:
      confusions:
        thai: {french: 0.15, greek: 0.05}
        french: {thai: 0.1}
        greek: {thai: 0.05, french: 0.05}
    area: {wrong_value: 0.1, confusable: 1}
  nbest:
    length: {2: 0.5, 3: 0.5}
    truth_on_list: 0.6
    separation: 0.8
manager:
  offer_within: 2
  tracker: {kind: adaptive, priors: even}
  thresholds: {reject: 0.1, accept: 0.9}
  overlooks: {change: 0.1}
  slots:
    area: {mention: 0.5}
variants:
  plain: null
  careful:
    manager.clarify: {tries: 1}
path: {reference: grouped, limit: 20}
timing: {prompt: 2, barge_in_errors: 1.5}
metrics: {slow: call_time > 30}
goals: [success > 0.5]
properties:
  finishes: {errors: 2}
  brief: {never: turns > 50}

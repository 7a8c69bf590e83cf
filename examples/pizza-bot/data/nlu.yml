version: "3.1"
nlu:
  - intent: order_pizza
    examples: |
      - I want to order a pizza
      - one pizza, please
      - can I order a pizza
      - I would like a pizza
      - order a [large](size) pizza
  - intent: inform
    examples: |
      - [small](size)
      - [medium](size)
      - make it [large](size)
      - a [medium](size) one
      - [olives](topping)
      - with [mushrooms](topping)
      - put [ham](topping) on it
  - intent: affirm
    examples: |
      - yes
      - yes, please
      - that is right
      - correct
  - intent: deny
    examples: |
      - no
      - no, thanks
      - that is wrong
      - nope
  - lookup: size
    examples: |
      - small
      - medium
      - large
  - lookup: topping
    examples: |
      - olives
      - mushrooms
      - ham
      - onions
      - peppers

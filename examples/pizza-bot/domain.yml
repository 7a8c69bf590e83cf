version: "3.1"
intents: [order_pizza, inform, affirm, deny]
entities: [size, topping]

slots:
  size:
    type: categorical
    values: [small, medium, large]
    influence_conversation: false
    mappings: [{type: from_entity, entity: size}]
  topping:
    type: text
    influence_conversation: false
    mappings: [{type: from_entity, entity: topping}]
  confirmed:
    type: bool
    mappings:
      - type: from_intent
        intent: affirm
        value: true
        conditions: [{active_loop: pizza_form, requested_slot: confirmed}]
      - type: from_intent
        intent: deny
        value: false
        conditions: [{active_loop: pizza_form, requested_slot: confirmed}]

forms:
  pizza_form:
    required_slots: [size, topping, confirmed]

responses:
  utter_ask_size:
    - text: What size would you like?
  utter_ask_topping:
    - text: Which topping?
    - text: What shall we put on it?
  utter_ask_confirmed:
    - text: A {size} pizza with {topping}. Is that right?
  utter_ordered:
    - text: Your pizza is on its way.
  utter_order_cancelled:
    - text: Let us start again. How can I help?
  utter_default:
    - text: Sorry, I did not follow that.
  utter_goodbye:
    - text: Goodbye.

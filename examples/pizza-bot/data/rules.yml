version: "3.1"
rules:
  - rule: start the form
    steps:
      - intent: order_pizza
      - action: pizza_form
      - active_loop: pizza_form
      - slot_was_set: [{confirmed: null}]

  - rule: order what was confirmed
    condition:
      - active_loop: pizza_form
    steps:
      - action: pizza_form
      - active_loop: null
      - slot_was_set: [{requested_slot: null}, {confirmed: true}]
      - action: utter_ordered
      - action: utter_goodbye

  - rule: forget what was denied
    condition:
      - active_loop: pizza_form
    steps:
      - action: pizza_form
      - active_loop: null
      - slot_was_set: [{requested_slot: null}, {confirmed: false}]
      - action: utter_order_cancelled
      - action: action_restart

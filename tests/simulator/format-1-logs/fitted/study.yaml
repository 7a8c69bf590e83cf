format: 1
name: fitted
domain: domain.yaml
users:
- name: caller
  confused: {silence: 0.00149, mumble: 0.00149, help: 0.00149, repeat: 0.00149, go_back: 0.00149,
    start_over: 0.00149}
  false_denial: 0.0156
  hang_up: 0.00893
  needless: {size: 0.0128, tea: 0.0135, yes_or_no: 0.0122}
  omits: {size: 0.0135, tea: 0.0128, yes_or_no: 0.0143}
  operator: 0.00893
channel:
  slots:
    size: {lost: 0.346, wrong_value: 0.278}
    tea: {lost: 0.0938, wrong_value: 0.167}
  substitutions:
    nothing: {others: 0.00893}
    'yes': {nothing: 0.0156, others: 0.0156}
    'no': {nothing: 0.0217, others: 0.0217}
  nbest:
    length: {2: 1.0}
    length_if_wrong: {2: 1.0}
    truth_on_list: 0.682
    separation: 0.912
manager:
  flow:
    start: ask_size_ask_tea
    states:
      ask_size_ask_tea:
        prompt: [ask(size), ask(tea)]
        next:
        - {to: route_any}
      check:
        prompt: confirm(tea)
        next:
        - to: {carry_out: 0.8, forget_tea_and_ask_tea: 0.2}
      ask_tea:
        prompt: ask(tea)
        next:
        - {to: route_any}
      ask_size:
        prompt: ask(size)
        next:
        - {to: route_any}
      route_any:
        next:
        - if: changed and confidence(size) > 0.01
          to: {check: 0.833, forget_tea_and_ask_tea: 0.167}
        - {if: changed, to: ask_size}
        - {to: carry_out}
      carry_out:
        next:
        - {do: commit, to: carried_out}
      carried_out:
        next:
        - {to: hang_up}
      forget_tea_and_ask_tea:
        next:
        - do: [forget(tea)]
          to: ask_tea
      hang_up: {end: goodbye}

format: 1
extends: study.yaml
variants:
  logged: {}
  new:
    manager: {flow: null, ask: 1, confirm: all, verify: slot-and-logic-consistency,
      initiative: user}

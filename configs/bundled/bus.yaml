format: 1
description: Williams' bus line, with 5-best lists, equation 1 and two thresholds.
domain: bus
users: [{name: caller, patience: 30}]
channel:
  lost: 0.05
  wrong_value: 0.3
  no_as_yes: 0.03
  yes_as_no: 0.03
  nbest: {length: 5, truth_on_list: 0.5, separation: 0.8}
manager:
  script: [route, from, to, day, time]
  verify: slot-and-logic-consistency
  tracker: williams
  thresholds: {reject: 0.3, accept: 0.9}

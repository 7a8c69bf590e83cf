# study.yaml
name: Pharmacy line
domain: line.yaml
users:
  - {name: regular, share: 0.5, volunteer: 0.8}
  - {name: newcomer, share: 0.3, reply: one, confused: 0.1, patience: 15, gives_up: operator}
  - {name: driving, share: 0.2, error_scale: 2, operator: 0.02}
channel: {lost: 0.05, wrong_value: 0.08, no_as_yes: 0.01}
manager: {give_up_after: 4}
goals: [wrong_transactions(refill) < 0.001]
minimize: turns

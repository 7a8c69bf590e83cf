# Who calls, what the recogniser does to their words, and how the service answers.
format: 1
name: taxi
domain: domain.yaml
dialogues: 100000
seed: 1
users:
  - {name: regular, share: 0.7, reply: all, volunteer: 0.6}
  - {name: newcomer, share: 0.3, reply: one, confused: 0.15, patience: 12}
channel: {lost: 0.1, misunderstood: 0.1, substituted: 0.02}
manager:
  ask: 2
  confirm: all
  verify: slot-and-logic-consistency
  initiative: user
  give_up_after: 4

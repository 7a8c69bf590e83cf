format: 1
description: Callers look a restaurant up, change their minds when there is none, and ask for details.
domain: restaurant
users: [{name: diner, volunteer: 0.4, another: 0.15, confused: 0.04, patience: 25}]
channel:
  lost: 0.1
  wrong_value: 0.08
  substitutions:
    request(phone): {nothing: 0.1}
    request(address): {nothing: 0.1}
    another: {nothing: 0.2}
    nothing: {another: 0.01}
manager: {ask: 1, confirm: none, initiative: user}

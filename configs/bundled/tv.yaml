format: 1
description: A television that acts without confirming, with Jung's clarification expert.
domain: tv
users: [{name: viewer, volunteer: 0.8, patience: 15}]
channel:
  lost: 0.05
  wrong_value: 0.15
  nbest: {length: 5, truth_on_list: 0.6, separation: 0.9}
manager:
  confirm: none
  initiative: user
  anything_else: false
  clarify: {utterance: 0.3, slot: 0.8}

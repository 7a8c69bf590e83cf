format: 1
extends: study.yaml
users:
- name: bigram
  model: bigram
  confused: {}
  choices:
    yes_or_no: {'yes': 0.333, 'no': 0.0846}
    size: {inform(size): 0.472}
    tea: {inform(tea): 0.528}
  in:
    ask_size_ask_tea:
      confused: {}
      choices:
        yes_or_no: {'yes': 0.098, 'no': 0.0275}
        size: {inform(size): 0.845}
        tea: {inform(tea): 0.861}
    check:
      confused: {}
      choices:
        yes_or_no: {'yes': 0.684, 'no': 0.173}
        size: {inform(size): 0.118}
        tea: {inform(tea): 0.282}
    ask_tea:
      confused: {}
      choices:
        yes_or_no: {'yes': 0.185, 'no': 0.0519}
        size: {inform(size): 0.263}
        tea: {inform(tea): 0.737}
    ask_size:
      confused: {}
      choices:
        yes_or_no: {'yes': 0.167, 'no': 0.0467}
        size: {inform(size): 0.736}
        tea: {inform(tea): 0.264}

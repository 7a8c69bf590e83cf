format: 1
description: Lin and Lee's Figure 18. Slot consistency against yes detection.
domain: train

channel: {lost: 0.2}
sweep:
  channel.misunderstood: {from: 0.05, to: 0.5, step: 0.05}  # the range is ours
variants:
  VSC: {manager.verify: slot-consistency}
  VYD 0.05: {manager.verify: yes-detection, channel.no_as_yes: 0.05}
  VYD 0.10: {manager.verify: yes-detection, channel.no_as_yes: 0.1}
  VYD 0.18: {manager.verify: yes-detection, channel.no_as_yes: 0.18}

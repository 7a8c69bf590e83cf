format: 1
description: Lin and Lee's Figures 19 and 20. The four ways to verify.
domain: train

channel: {lost: 0.2, no_as_yes: 0.1}
sweep:
  channel.misunderstood: {from: 0.05, to: 0.5, step: 0.05}  # the range is ours
variants:
  VISC: {manager.verify: individual-slot-consistency}
  VSC: {manager.verify: slot-consistency}
  VYD: {manager.verify: yes-detection}
  VSLC: {manager.verify: slot-and-logic-consistency}

format: 1
description: Lin and Lee's Figure 23. Satisfied callers, at two levels of efficiency.
domain: train

channel: {lost: 0.1}
sweep:
  channel.misunderstood: {from: 0.05, to: 0.5, step: 0.05}  # the range is ours
variants:
  AC: {manager.confirm: all}
  1C: {manager.confirm: 1}
quality: {satisfying: 0.7}  # Figure 23(a)
metrics:
  satisfied_at_half: success and efficiency > 0.5  # Figure 23(b)
maximize: [satisfied, satisfied_at_half]

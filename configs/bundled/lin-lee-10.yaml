format: 1
description: Lin and Lee's Figure 10. Ask for all the slots, a part, or one.
domain: train

channel: {lost: 0.1}
sweep:
  channel.misunderstood: {from: 0.05, to: 0.5, step: 0.05}  # the range is ours
variants:
  AQ: {manager.ask: all}
  PQ: {manager.ask: part}
  1Q: {manager.ask: 1}

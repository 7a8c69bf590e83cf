format: 1
description: Lin and Lee's Figure 11. Callers who give all the slots, a part, or one.
domain: train

channel: {lost: 0.1}
sweep:
  channel.misunderstood: {from: 0.05, to: 0.5, step: 0.05}  # the range is ours
variants:
  AR: {users: [{reply: all}]}
  PR: {users: [{reply: part}]}
  1R: {users: [{reply: one}]}

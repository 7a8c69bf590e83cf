format: 1
description: Lin and Lee's Figure 12. System and user initiative, with callers who volunteer.
domain: train

users: [{volunteer: 0.5}]  # The chance is ours: the paper says only that slots are added at random.
channel: {lost: 0.1}
sweep:
  channel.misunderstood: {from: 0.05, to: 0.5, step: 0.05}  # the range is ours
variants:
  1Q SI: {manager.ask: 1, manager.initiative: system}
  1Q UI: {manager.ask: 1, manager.initiative: user}
  # Not in the figure. The text says that these two are alike.
  AQ SI: {manager.ask: all, manager.initiative: system}
  AQ UI: {manager.ask: all, manager.initiative: user}

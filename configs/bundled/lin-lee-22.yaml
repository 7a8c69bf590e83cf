format: 1
description: Lin and Lee's Figure 22(b). Success against confused callers.
domain: train

channel: {lost: 0.1, misunderstood: 0.2}
variants:
  AC: {manager.confirm: all}
  4C: {manager.confirm: 4}
  3C: {manager.confirm: 3}
  2C: {manager.confirm: 2}
  1C: {manager.confirm: 1}
maximize: [success]
minimize: [confused]

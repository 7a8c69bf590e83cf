format: 1
description: Lin and Lee's Figure 16. Success against efficiency, by the slots confirmed.
domain: train

channel: {lost: 0.2, misunderstood: 0.3}
variants:
  AC: {manager.confirm: all}
  4C: {manager.confirm: 4}
  3C: {manager.confirm: 3}
  2C: {manager.confirm: 2}
  1C: {manager.confirm: 1}
maximize: [success, efficiency]

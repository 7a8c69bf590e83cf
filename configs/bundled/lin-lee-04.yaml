format: 1
description: Lin and Lee's Figures 4, 5, 8 and 22(a). The baseline over both error rates.
domain: train

sweep:  # Figure 5 has curves for 0.1 to 0.5. The rest of the grid is ours.
  channel.lost: {from: 0, to: 0.5, step: 0.05}
  channel.misunderstood: {from: 0, to: 0.5, step: 0.05}
goals: [success > 0.9]

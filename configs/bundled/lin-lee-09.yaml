format: 1
description: Lin and Lee's Figure 9. Two operating regions, and an invented front end.
domain: train

sweep:  # The grid is ours. It is finer near zero, where the stricter goal can hold.
  channel.lost: [0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3]
  channel.misunderstood: [0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3]
quality: {turns: 5, efficiency: 0.5}
goals:
  G1: success > 0.9 and acceptable_turns > 0.9 and acceptable_efficiency > 0.9
  G2: success > 0.99 and acceptable_turns > 0.99 and acceptable_efficiency > 0.99

# This front end is invented: the paper's text gives no rates for its own.
operating_curve:
  - {threshold: 0.1, lost: 0.02, misunderstood: 0.3}
  - {threshold: 0.2, lost: 0.04, misunderstood: 0.18}
  - {threshold: 0.3, lost: 0.06, misunderstood: 0.1}
  - {threshold: 0.4, lost: 0.1, misunderstood: 0.06}
  - {threshold: 0.5, lost: 0.18, misunderstood: 0.04}
  - {threshold: 0.6, lost: 0.3, misunderstood: 0.02}

format: 1
description: Lin and Lee's Table I. Losses and misunderstandings, apart or correlated.
domain: train

channel: {lost: 0.2014, misunderstood: 0.09659}
variants:
  uncorrelated: {channel.covariance: 0}
  correlated: {channel.covariance: 0.03415}

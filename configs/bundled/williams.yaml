format: 1
description: When belief tracking helps, and when it hurts. Compare belief and top accuracy.
extends: bus
domain: bus
variants:
  top hypothesis: {manager.tracker: top}
  good priors:
  even priors: {manager.tracker: {kind: williams, priors: even}}
  wrong priors:   # as if the rarest places were the commonest
    manager.tracker:
      kind: williams
      priors:
        route: {86B: 0.35, 86A: 0.25, 77D: 0.2, 77C: 0.15}
        from: &places {ferry: 0.35, windmill: 0.25, chapel row: 0.2, foundry: 0.15}
        to: *places
  correlated errors:
    manager.tracker: {kind: williams, priors: even}
    channel: &correlated {confusable: 2, retry_error: 0.4, same_wrong_value: 0.67}
  correlated errors, adaptive:
    manager.tracker: {kind: adaptive, priors: even}
    channel: *correlated

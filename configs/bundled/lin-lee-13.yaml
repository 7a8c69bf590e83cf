format: 1
description: Lin and Lee's Figures 13 and 15. Verify slots together or one by one.
domain: train

channel: {lost: 0.2}
sweep:
  channel.misunderstood: {from: 0.05, to: 0.5, step: 0.05}  # the range is ours
variants:
  VSC AC: {manager.verify: slot-consistency, manager.confirm: all}
  VSC 2C: {manager.verify: slot-consistency, manager.confirm: 2}
  VSC 1C: {manager.verify: slot-consistency, manager.confirm: 1}
  VISC AC: {manager.verify: individual-slot-consistency, manager.confirm: all}
  VISC 2C: {manager.verify: individual-slot-consistency, manager.confirm: 2}
  VISC 1C: {manager.verify: individual-slot-consistency, manager.confirm: 1}

format: 1
description: Lin and Lee's Figures 14, 17 and 21. How slots move between states.
domain: train

channel: {lost: 0.2, misunderstood: 0.3}
transitions: true
variants:  # With one slot confirmed at a time, VISC is VSC, so Figure 17(b) is 14(b).
  VSC AC: {manager.verify: slot-consistency, manager.confirm: all}
  VSC 1C: {manager.verify: slot-consistency, manager.confirm: 1}
  VISC AC: {manager.verify: individual-slot-consistency, manager.confirm: all}
  VSLC AC: {manager.verify: slot-and-logic-consistency, channel.no_as_yes: 0.1}

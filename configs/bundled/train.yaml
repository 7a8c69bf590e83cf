format: 1
description: Lin and Lee's baseline. Ask all, confirm all, and verify by slot consistency.
domain: train
channel: {lost: 0.1, misunderstood: 0.2}
manager: {ask: all, confirm: all, verify: slot-consistency, initiative: system}

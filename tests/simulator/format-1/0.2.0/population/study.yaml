format: 1
description: Lin and Lee's baseline. Ask all, confirm all, and verify by slot consistency.
domain:
  format: 1
  name: train
  description: Book a train ticket. Five slots with many values each, as in Lin and
    Lee (2001).
  slots:
    origin: {size: 1000}
    destination: {size: 1000}
    date: {size: 1000}
    time: {size: 1000}
    seat: {size: 1000}
  tasks:
    book:
      slots: [origin, destination, date, time, seat]
channel: {lost: 0.1, misunderstood: 0.2}
manager: {ask: all, confirm: all, verify: slot-consistency, initiative: system}
name: train
population: {callers: 20, days: 3}

format: 1
name: train
description: Book a train ticket. Five slots with many values each, as in Lin and Lee (2001).
slots:
  origin: {size: 1000}
  destination: {size: 1000}
  date: {size: 1000}
  time: {size: 1000}
  seat: {size: 1000}
tasks:
  book: {slots: [origin, destination, date, time, seat]}

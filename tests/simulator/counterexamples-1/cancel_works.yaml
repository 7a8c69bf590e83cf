format: 1
description: In train, what was heard for seat is still used after cancel
property: cancel_works
goals:
- book(origin=1, destination=1, date=1, time=1, seat=1)
turns:
- {prompt: ask(origin) ask(destination) ask(date) ask(time) ask(seat), meant: inform(seat="1")}
- {prompt: confirm(seat="1") ask(origin) ask(destination) ask(date) ask(time), meant: cancel}
- {prompt: no_match confirm(seat="1") ask(origin) ask(destination) ask(date) ask(time)}
dice:
  goal 1:
    value origin: [0]
    value destination: [0]
    value date: [0]
    value time: [0]
    value seat: [0]
  turn 1 user:
    happens: [0, 0, 0, 0]
  turn 2 user:
    cancel: [1]

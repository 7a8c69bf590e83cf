format: 1
description: In banking, a transaction is carried out that the caller does not want
property: no_wrong_transaction
goals: [identify(pin=1), 'transfer(amount=1, from=savings, to=checking)']
turns:
- {prompt: ask(pin), meant: inform(pin="1")}
- {prompt: done(identify) result(pin="1") ask_task, meant: task(transfer)}
- {prompt: topic(transfer) ask(amount), meant: inform(amount="1"), heard: inform(amount="2")}
- {prompt: topic(transfer) ask(from), meant: inform(from="savings")}
- {prompt: topic(transfer) ask(to), meant: inform(to="checking")}
- {prompt: topic(transfer) confirm(amount="2") confirm(from="savings") confirm(to="checking"),
  meant: no inform(amount="1"), heard: no inform(amount="3")}
- {prompt: done(transfer) result(amount="3") result(from="savings") result(to="checking")
    anything_else}
dice:
  goal 1:
    value pin: [0]
  goals:
    option: [0, 0]
  goal 2:
    value amount: [0]
    value from: [0]
    value to: [1]
  turn 1 user:
    happens: [0]
  turn 2 user:
    happens: [0, 0, 0]
  turn 3 user:
    happens: [0, 0]
  turn 3 channel:
    goes wrong: [1]
    wrong amount: [1]
  turn 4 user:
    happens: [0, 0]
  turn 5 user:
    happens: [0, 0]
  turn 6 user:
    happens: [0, 0]
  turn 6 channel:
    goes wrong: [1]
    wrong amount: [2]

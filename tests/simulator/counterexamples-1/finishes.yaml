format: 1
description: In bus, the call ends before the caller has what it wants
property: finishes
goals:
- timetable(route=61A, from=downtown, to=north park, day=Monday, time=1)
turns:
- {prompt: ask(route), meant: inform(route="61A")}
- {prompt: ask(from), meant: inform(from="downtown"), heard: inform(from="airport")}
- {prompt: ask(to), meant: inform(to="north park")}
- {prompt: ask(day), meant: inform(day="Monday")}
- {prompt: ask(time), meant: inform(time="1")}
- {prompt: done(timetable) result(route="61A") result(from="airport") result(to="north
    park") result(day="Monday") result(time="1") goodbye}
dice:
  goal 1:
    value route: [0]
    value from: [0]
    value to: [10]
    value day: [0]
    value time: [0]
  turn 1 channel:
    one of: [0, 0, 1, 0]
    option: [0, 0, 3, 0]
    wrong route: [1, 2, 15]
    score: [0.7]
  turn 2 channel:
    goes wrong: [1]
    wrong from: [1, 13, 2, 8]
    happens: [0]
    one of: [0, 0, 0, 0]
    option: [0, 0, 3, 0]
    score: [0.7]
  turn 3 channel:
    one of: [0, 0, 0, 0]
    option: [3, 0, 0, 0]
    wrong to: [8, 28, 0]
    score: [0.975]
  turn 4 channel:
    one of: [0, 0, 0, 0]
    option: [0, 0, 3, 0]
    wrong day: [2, 1, 3]
    score: [0.975]
  turn 5 channel:
    one of: [0, 0, 0, 0]
    option: [0, 0, 3, 0]
    wrong time: [80, 1, 2]
    score: [0.975]

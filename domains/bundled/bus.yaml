format: 1
name: bus
description: Bus times, one slot at a time, as in Williams (2012). The town is invented.
slots:
  route:
    values: {
      61A: 120, 61B: 56, 61C: 36, 28X: 26, 54C: 20, 71A: 17, 71B: 14, 71C: 12, 56E: 11, 56U: 10,
      59U: 9, 64A: 8, 16B: 7, 16D: 7, 41B: 6, 41E: 6, 51A: 5, 51C: 5, 67A: 5, 67F: 4, 77C: 4,
      77D: 4, 86A: 4, 86B: 4
    }
    covered: [61A, 61B, 61C, 28X, 54C, 71A, 71B, 71C, 56E, 56U, 59U, 64A, 16B, 16D, 41B, 41E]
  from:
    values: &stops {
      downtown: 200, airport: 87, university: 54, central station: 38, hospital: 29,
      market square: 23, stadium: 19, riverside: 16, old town: 14, museum: 13, north park: 11,
      east gate: 10, harbour: 9, library: 8, mill road: 8, hill top: 7, west end: 7, zoo: 6,
      college green: 6, south bridge: 5, fairground: 5, canal street: 5, depot: 5, orchard lane: 4,
      quarry: 4, lakeside: 4, foundry: 4, chapel row: 4, windmill: 4, ferry: 3
    }
  to: {values: *stops}
  day: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
  time: {size: 96}   # quarters of an hour
tasks:
  timetable: {slots: [route, from, to, day, time], kind: enquiry, constraints: from != to}

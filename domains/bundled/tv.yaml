format: 1
name: tv
description: A television guide, as in Jung, Lee and Lee (2008). The programmes are invented.
slots:
  programme: [
    Harbour Lights, The Long Road, Evening Report, Kitchen Wars, Quiz Night, Deep Oceans,
    Morning Bulletin, Match of the Week, Night Shift, Wild Plains, Track and Field, Open Mic
  ]
  channel:
    values: [One, Two, Three, Four]
    depends_on:
      slot: programme
      values: {
        Harbour Lights: One, The Long Road: One, Evening Report: One, Kitchen Wars: Two,
        Quiz Night: Two, Deep Oceans: Two, Morning Bulletin: Three, Match of the Week: Three,
        Night Shift: Three, Wild Plains: Four, Track and Field: Four, Open Mic: Four
      }
  genre:
    values: [drama, news, show, documentary, sport]
    depends_on:
      slot: programme
      values: {
        Harbour Lights: drama, The Long Road: drama, Evening Report: news, Kitchen Wars: show,
        Quiz Night: show, Deep Oceans: documentary, Morning Bulletin: news,
        Match of the Week: sport, Night Shift: drama, Wild Plains: documentary,
        Track and Field: sport, Open Mic: show
      }
  day: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
tasks:
  watch: {slots: [programme, channel, genre], frequency: 3}
  record: {slots: [programme, channel, day]}
  start_time: {slots: [programme, day], kind: enquiry}

format: 1
name: own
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
users:
- python: mine:Caller
  options: {rate: 0.1}
channel: {python: 'mine:Line'}
properties:
  polite: {python: 'mine:polite'}
variants:
  class:
    manager: {python: 'mine:Form'}
  tracker:
    manager.tracker: {python: 'mine:Adding'}
  bot:
    manager:
      bot:
        url: http://127.0.0.1:5005
        protocol: rasa
        speech: acts
        intents: {'yes': affirm}
        timeout: 5
        token_from: DIALOGSIM_TOKEN

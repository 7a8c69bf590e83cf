# line.yaml
slots:
  patient: {size: 100000}            # many values, not listed
  prescription: {size: 1000}
  pickup: [counter, drive-through, delivery]
  street: {size: 2000}
  house: {size: 200}
tasks:
  identify: {slots: [patient], kind: identification}
  refill: {slots: [prescription, pickup], frequency: 4}
  move: {slots: [street, house]}     # a change of address
tasks_per_call: {1: 0.85, 2: 0.15}
wording:
  prompts:
    ask(patient): What is your patient number?
    done(identify): Thank you.
    topic(refill): About your refill.
    topic(move): About your new address.
    done(refill): Prescription {prescription} will be ready by five.
    done(move): We have your new address.

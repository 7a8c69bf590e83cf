# What callers can want. Syntaxes are derived from this, unless you write them.
format: 1
name: taxi
slots:
  from: {values: [airport, station, harbour, old town]}
  to: {values: [airport, station, harbour, old town]}
  passengers: {values: [1, 2, 3, 4], weights: [5, 3, 1, 1]}
  booking: {size: 100000}  # many values, not listed
tasks:
  book: {slots: [from, to, passengers], frequency: 3, constraints: [from != to]}
  track: {slots: [booking], kind: enquiry}

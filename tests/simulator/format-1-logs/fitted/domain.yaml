format: 1
name: fitted
slots:
  size:
    values: [small, large]
  tea:
    values: [black, mint, green]
tasks:
  order:
    slots: [size, tea]

format: 1
description: The bank, under the three scenarios of Scheffler and Young's section 5.5.
extends: banking
domain: banking

scenarios:
  - {name: transfer, tasks: [transfer: {amount: 500, from: savings, to: checking}]}
  - {name: balance, tasks: [balance: {account: savings}]}
  - name: three quotes
    tasks: [quote: {stock: Alder Mills}, quote: {stock: Elm Power}, quote: {stock: Oak Water}]

format: 1
name: banking
description: Telephone banking after Scheffler and Young (1999). A PIN, transfers, balances and quotes.

slots:
  pin: {size: 9999}
  amount: {size: 1000}
  from: &account {values: [savings, checking, deposit]}
  to: *account
  account: *account
  stock:
    values: [Alder Mills, Birch Rail, Cedar Foods, Elm Power, Fir Shipping, Hazel Steel,
             Larch Media, Maple Air, Oak Water, Pine Drugs, Rowan Glass, Yew Tools]

tasks:
  identify: {slots: [pin], kind: identification}
  transfer: {slots: [amount, from, to], constraints: [from != to]}
  balance: {slots: [account], kind: enquiry}
  quote: {slots: [stock], kind: enquiry, frequency: 2, together_with: [quote]}
tasks_per_call: {1: 0.5, 2: 0.3, 3: 0.2}

# The paper does not print these chances, so they are ours.
choice_points:
  which_task: &services
    task(transfer): {then: [amount, from, to]}
    task(balance): {then: [account]}
    task(quote): {then: [first_stock]}
  next_task:
    <<: *services
    nothing: 0.5
  amount: {inform(amount): 0.3, nothing: 0.7}
  from: {inform(from): 0.2, nothing: 0.8}
  to: {inform(to): 0.2, nothing: 0.8}
  account: {inform(account): 0.6, nothing: 0.4}
  first_stock:
    inform(stock): {chance: 0.6, then: [another_quote]}
    nothing:
  another_quote:
    also(quote): {chance: 0.5, then: [second_stock]}
    nothing:
  second_stock: {inform(stock): 1}
  verdict:
    yes:
    no: {then: [amount, from, to]}

syntaxes:
  ask_task: [which_task]
  anything_else: [more_or_not]
  quote: [yes_or_no, first_stock]
  details: [amount, from, to]
  verdict: [verdict]

wording:
  prompts:
    ask_task: Which service would you like?
    anything_else: Is there anything else?
    topic: ""
    ask(pin): Please say your PIN.
    ask(amount): How much do you want to transfer?
    ask(from): From which account do you want to transfer?
    ask(to): To which account do you want to transfer?
    ask(account): For which account do you want the balance?
    ask(stock): For which stock do you want a quote?
    rejected: That PIN is not valid.
    impossible: The two accounts must differ.
    done(identify): Thank you.
    done(transfer): I have moved {amount} pounds from {from} to {to}.
    done(balance): Here is the balance of your {account} account.
    done(quote): Here is the price of {stock}.
    no_input: ["Sorry?", I still cannot hear you. Please speak after the tone.]
    no_match: ["Sorry?", I did not catch that. Say help at any time.]
    explain: You can transfer money, hear a balance or get a stock quote.
  replies:
    task(transfer): I want to transfer money.
    task(balance): I want a balance.
    task(quote): A stock quote, please.
    also(quote): And
    inform(pin): "{value}."
    inform(amount): "{value} pounds."
    inform(from): From {value}.
    inform(to): To {value}.
    inform(account): My {value} account.
    inform(stock): "{value}."
    yes: Yes.
    no: No.
    help: Help.
    repeat: Say that again?
    cancel: Cancel.

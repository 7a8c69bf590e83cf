format: 1
description: The bank, under the three scenarios of Scheffler and Young's section
  5.5.
domain:
  format: 1
  name: banking
  description: Telephone banking after Scheffler and Young (1999). A PIN, transfers,
    balances and quotes.
  slots:
    pin: {size: 9999}
    amount: {size: 1000}
    from:
      values: [savings, checking, deposit]
    to:
      values: [savings, checking, deposit]
    account:
      values: [savings, checking, deposit]
    stock:
      values: [Alder Mills, Birch Rail, Cedar Foods, Elm Power, Fir Shipping, Hazel
          Steel, Larch Media, Maple Air, Oak Water, Pine Drugs, Rowan Glass, Yew Tools]
  tasks:
    identify:
      slots: [pin]
      kind: identification
    transfer:
      slots: [amount, from, to]
      constraints: [from != to]
    balance:
      slots: [account]
      kind: enquiry
    quote:
      slots: [stock]
      kind: enquiry
      frequency: 2
      together_with: [quote]
  tasks_per_call: {1: 0.5, 2: 0.3, 3: 0.2}
  choice_points:
    which_task:
      task(transfer):
        then: [amount, from, to]
      task(balance):
        then: [account]
      task(quote):
        then: [first_stock]
    next_task:
      task(transfer):
        then: [amount, from, to]
      task(balance):
        then: [account]
      task(quote):
        then: [first_stock]
      nothing: 0.5
    amount: {inform(amount): 0.3, nothing: 0.7}
    from: {inform(from): 0.2, nothing: 0.8}
    to: {inform(to): 0.2, nothing: 0.8}
    account: {inform(account): 0.6, nothing: 0.4}
    first_stock:
      inform(stock):
        chance: 0.6
        then: [another_quote]
      nothing: null
    another_quote:
      also(quote):
        chance: 0.5
        then: [second_stock]
      nothing: null
    second_stock: {inform(stock): 1}
    verdict:
      yes: null
      no:
        then: [amount, from, to]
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
      topic: ''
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
      no_input: ['Sorry?', I still cannot hear you. Please speak after the tone.]
      no_match: ['Sorry?', I did not catch that. Say help at any time.]
      explain: You can transfer money, hear a balance or get a stock quote.
    replies: {task(transfer): I want to transfer money., task(balance): I want a balance.,
      task(quote): 'A stock quote, please.', also(quote): And, inform(pin): '{value}.',
      inform(amount): '{value} pounds.', inform(from): 'From {value}.', inform(to): 'To
        {value}.', inform(account): 'My {value} account.', inform(stock): '{value}.',
      yes: Yes., no: No., help: Help., repeat: 'Say that again?', cancel: Cancel.}
users:
- name: caller
  confused: {silence: 0.02, mumble: 0.03, help: 0.01, repeat: 0.01}
  in:
    ask_from:
      choices:
        to: {inform(to): 0.17}
    ask_amount:
      choices:
        to: {inform(to): 0.05}
channel:
  slots:
    pin: {wrong_value: 0.272}
    amount: {wrong_value: 0.187}
    stock: {wrong_value: 0.1}
  wrong_value: 0.04
  lost: 0.03
  substitutions:
    task(transfer): {task(balance): 0.02, task(quote): 0.01, nothing: 0.02}
    task(balance): {task(transfer): 0.02, task(quote): 0.01, nothing: 0.02}
    task(quote): {task(transfer): 0.01, task(balance): 0.01, nothing: 0.02}
    yes: {no: 0.02, nothing: 0.02}
    no: {yes: 0.02, nothing: 0.02}
    cancel: {mumble: 0.05, help: 0.01}
    help: {mumble: 0.05, cancel: 0.01}
    repeat: {mumble: 0.05, cancel: 0.01}
  in:
    anything_else:
      no: {yes: 0.05, nothing: 0.02}
manager:
  give_up_after: 8
  flow:
    start: ask_pin
    home: main
    states:
      ask_pin:
        prompt: ask(pin)
        next: {if: complete, do: commit, to: check_pin}
      check_pin:
        next:
        - {if: done, to: main}
        - {to: ask_pin}
      main:
        prompt: ask_task
        next: {if: busy, to: route}
      route:
        next:
        - {if: not busy, to: more}
        - {if: task(transfer), to: route_transfer}
        - {if: complete, do: commit, to: route}
        - {if: task(balance), to: ask_account}
        - {to: ask_stock}
      ask_account:
        prompt: ask(account)
        next: {if: complete, to: route}
      ask_stock:
        prompt: ask(stock)
        next: {if: complete, to: route}
      route_transfer:
        next:
        - {if: not known(amount), to: ask_amount}
        - {if: not known(from), to: ask_from}
        - {if: not known(to), to: ask_to}
        - if: from == to
          do: [forget(from), forget(to)]
          to: ask_from
        - {to: confirm}
      ask_amount:
        prompt: ask(amount)
        syntax: details
        next: {if: changed, to: route_transfer}
      ask_from:
        prompt: ask(from)
        syntax: details
        next: {if: changed, to: route_transfer}
      ask_to:
        prompt: ask(to)
        syntax: details
        next: {if: changed, to: route_transfer}
      confirm:
        prompt: [confirm(amount), confirm(from), confirm(to)]
        say: Transfer {amount} pounds from {from} to {to}. Is that right?
        syntax: verdict
        next:
        - {if: yes, do: commit, to: route}
        - {if: heard(from) or heard(to), to: route_transfer}
        - {if: heard(amount), do: commit, to: route}
        - {if: no, do: forget, to: route_transfer}
      more:
        prompt: anything_else
        next:
        - {if: busy, to: route}
        - {if: yes, to: main}
        - {if: no, to: goodbye}
      goodbye: {end: goodbye}
name: banking-scenarios
scenarios:
- name: transfer
  tasks:
  - transfer: {amount: 500, from: savings, to: checking}
- name: balance
  tasks:
  - balance: {account: savings}
- name: three quotes
  tasks:
  - quote: {stock: Alder Mills}
  - quote: {stock: Elm Power}
  - quote: {stock: Oak Water}
sweep:
  channel.lost: [0.0, 0.1]
dialogues: 200

format: 1
description: Scheffler and Young's bank, with its flaw. An amount misheard twice is transferred.
domain: banking

users:
  - name: caller
    confused: {silence: 0.02, mumble: 0.03, help: 0.01, repeat: 0.01}
    in:  # the two chances that the paper prints
      ask_from: {choices: {to: {inform(to): 0.17}}}
      ask_amount: {choices: {to: {inform(to): 0.05}}}

# The rates for the PIN and the amount are the paper's. It does not print its others; these are ours.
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
    anything_else:  # almost anything can pass for an implied yes here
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
          - {if: from == to, do: [forget(from), forget(to)], to: ask_from}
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
          # The flaw: a corrected amount is taken on trust.
          - {if: heard(amount), do: commit, to: route}
          - {if: no, do: forget, to: route_transfer}
      more:
        prompt: anything_else
        next:
          - {if: busy, to: route}
          - {if: yes, to: main}
          - {if: no, to: goodbye}
      goodbye:
        end: goodbye

# For `check`: each with the number of errors that it must survive.
properties:
  no_wrong_transaction: 2
  confirms_before_commit: 1
  finishes: 1
  no_loop: 1
  cancel_works: 1
  no_asking_again: 1

format: 1
description: The same bank, which confirms again after every correction.
extends: banking
domain: banking

manager:
  flow:
    states:
      confirm:
        next:
          - {if: yes, do: commit, to: route}
          - {if: heard(amount) or heard(from) or heard(to), to: route_transfer}
          - {if: no, do: forget, to: route_transfer}

# Two errors still break it: a wrong amount, and then no heard as yes.
properties:
  no_wrong_transaction: 1

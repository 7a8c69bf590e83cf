"""Compiled code checks no bounds, so whatever a manager may say is tried as Python too."""

from hypothesis import given, settings

import dialogsim
from dialogsim.domains.acts import ABOUT_A_SLOT, ABOUT_A_TASK, Kind
from dialogsim.plugins import act
from dialogsim.plugins.codec import TAKES_A_VALUE, manager_kinds, name_slots
from dialogsim.testing.strategies import studies


def babbler(domain):
    slots = list(domain.slots.values())
    kinds = [kind for kind in manager_kinds(domain) if kind not in (Kind.GOODBYE, Kind.HAND_OVER)]

    class Babbler:
        def __init__(self, call):
            self.call = call

        def respond(self, heard):
            if self.call.happens(0.1):
                return act(self.call.choose(["goodbye", "hand_over"]))
            return [self.any_act() for _ in range(self.call.choose([1, 1, 2, 3, 16]))]

        def any_act(self):
            kind, choose = self.call.choose(kinds), self.call.choose
            if kind not in ABOUT_A_SLOT:
                return act(
                    kind.name.lower(), choose([*domain.tasks]) if kind in ABOUT_A_TASK else None
                )
            slot = slots[choose(name_slots(domain))] if kind == Kind.OFFER else choose(slots)
            value = slot.values.text(choose(range(slot.size))) if kind in TAKES_A_VALUE else None
            return act(kind.name.lower(), slot.name, value)

    return Babbler


@settings(max_examples=max(settings().max_examples // 4, 25))
@given(studies())
def test_whatever_it_says_both_engines_agree(document):
    document |= {"manager": {}, "transitions": False, "dialogues": 70}
    domain = dialogsim.load(document).only_point().domain
    study = dialogsim.load(document, {"manager.python": babbler(domain)})
    expected = dialogsim.run(study, engine="mesa").results
    assert dialogsim.run(study, engine="compiled").results == expected

"""The parts that no call changes. Calls that run side by side share one copy of them."""

from typing import Any

from dialogsim.agents.channels.substitution import SubstitutionPoint
from dialogsim.agents.choices import OddsByState
from dialogsim.agents.dice import Odds
from dialogsim.agents.trackers.bayesian import Prior
from dialogsim.domains.catalogue import Catalogue
from dialogsim.domains.networks import ChoicePoint, Syntax
from dialogsim.domains.parts import is_part
from dialogsim.domains.tables import Slot, Task
from dialogsim.engines.lowering.layout import layout_of

# All that can be reached from one of these is shared with it, so none may hold dice or scratch.
_CONSTANT = (
    Slot,
    Task,
    Catalogue,
    Syntax,
    ChoicePoint,
    Odds,
    OddsByState,
    Prior,
    SubstitutionPoint,
)


def constants_in(root: Any) -> list[Any]:
    found, seen, waiting = [], set(), [root]
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen:
            continue
        if isinstance(thing, _CONSTANT):
            found.append(thing)
        elif is_part(type(thing)):
            waiting += [getattr(thing, name) for name in layout_of(thing.__class__).fields]
        elif isinstance(thing, list) and thing and not isinstance(thing[0], int | float):
            waiting += thing
        seen.add(id(thing))
    return found

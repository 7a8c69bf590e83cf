"""The states, and their syntaxes, in which a logged system is taken to have listened."""

from collections import Counter, defaultdict
from typing import NamedTuple

from dialogsim.domains.derived import ANYTHING_ELSE, ASK_TASK
from dialogsim.domains.domain import Domain
from dialogsim.domains.intentions import Intention
from dialogsim.domains.networks import Syntax
from dialogsim.fitting.scenes import Question, Script
from dialogsim.fitting.walks import parse


class Place(NamedTuple):
    """The state that a question is taken to be asked in."""

    name: str
    syntax: Syntax


def places_of(scripts: list[Script], domain: Domain) -> dict[Question, Place]:
    """A question keeps its logged state's name if the two go together always."""
    names: dict[Question, set[str | None]] = defaultdict(set)
    utterances: dict[Question, Counter[tuple[Intention, ...]]] = defaultdict(Counter)
    for scene in (scene for script in scripts for scene in script.scenes):
        names[scene.question].add(scene.turn.state)
        utterances[scene.question][scene.said] += 1
    owners = Counter(name for own in names.values() for name in own)
    places: dict[Question, Place] = {}
    taken: set[str] = set()
    for question, own in names.items():
        logged = next(iter(own))
        name = logged if logged and len(own) == owners[logged] == 1 else question.label
        while name in taken:
            name = f"{name}_{question.task.name or 2}"
        taken.add(name)
        places[question] = Place(name, _syntax(question, utterances[question], domain))
    return places


def _syntax(question: Question, said: Counter[tuple[Intention, ...]], domain: Domain) -> Syntax:
    """The usual one, unless the domain has a stricter one that explains as much."""
    opening = ANYTHING_ELSE if question.texts == (ANYTHING_ELSE,) else ASK_TASK
    usual = domain.syntaxes[question.task.name or opening]
    needed = {text.replace("ask(", "inform(") for text in question.texts if text.startswith("ask(")}
    needed |= {"yes", "no"} if any(text.startswith("confirm") for text in question.texts) else set()
    stricter = [
        syntax
        for name, syntax in domain.syntaxes.items()
        if name in domain.settings.syntaxes
        and needed
        and syntax.intentions <= usual.intentions
        and needed <= set(map(domain.intentions.write, syntax.intentions))
    ]

    def looseness(syntax: Syntax) -> tuple[int, int, int]:
        unexplained = sum(count for acts, count in said.items() if parse(syntax, acts) is None)
        return unexplained, len(syntax.intentions), sum(point.optional for point in syntax.points)

    return min([usual, *stricter], key=looseness)

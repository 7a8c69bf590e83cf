"""What the recogniser made of each intention (Scheffler and Young 1999, section 4.5.4)."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import NamedTuple

from dialogsim.agents.channels.substitution_building import intention_groups
from dialogsim.domains.acts import NONE, Kind
from dialogsim.domains.domain import MISHEARD_KINDS, Domain
from dialogsim.domains.intentions import NOTHING, Intention
from dialogsim.domains.networks import Syntax
from dialogsim.fitting.places import Place
from dialogsim.fitting.scenes import MUMBLE, Code, Codes, Question, Script
from dialogsim.fitting.walks import parse


class Outcome(NamedTuple):
    """`meant` is nothing for an insertion, and `heard` for a deletion. Both are for neither."""

    syntax: Syntax
    meant: Code
    heard: Code
    before: Code | None = None  # what was heard the last time, if this is a retry after an error


NO_ACT = Code(Kind.NOTHING)


class Alignment:
    def __init__(
        self, scripts: list[Script], places: dict[Question, Place], domain: Domain
    ) -> None:
        self.places = places
        syntaxes = dict.fromkeys(place.syntax for place in places.values())
        self.groups = {syntax: intention_groups(syntax, domain) for syntax in syntaxes}
        self.aligned = functools.cache(lambda *turn: list(self.align(*turn)))
        self.outcomes = list(map(self.of_call, scripts))

    def of_call(self, script: Script) -> list[Outcome]:
        found = []
        failed: dict[int, tuple[Code, Code]] = {}
        for scene in script.scenes:
            for outcome in self.aligned(
                self.places[scene.question].syntax, scene.meant, scene.heard
            ):
                meant = outcome.meant
                if meant.kind == Kind.INFORM:
                    last, heard = failed.pop(meant.subject, (None, None))
                    if last == meant:
                        outcome = outcome._replace(before=heard)
                    if outcome.heard != meant:
                        failed[meant.subject] = meant, outcome.heard
                found.append(outcome)
        return found

    def align(self, syntax: Syntax, meant: Codes, top: Codes) -> Iterator[Outcome]:
        """An act counts only if those that lead to it arrived, or the parser would be blamed."""
        groups = self.groups[syntax]
        steps = parse(syntax, tuple(code.intention for code in meant))
        if (
            steps is None
            or meant[0].kind not in MISHEARD_KINDS
            or any(code.kind == Kind.ALSO for code in meant)
        ):
            return
        heard = {
            code.intention: code for code in top if top != MUMBLE or meant[0].kind >= Kind.SILENCE
        }
        extra = {
            key: code for key, code in heard.items() if all(key != each.intention for each in meant)
        }
        order = [(step.position, step.parent) for step in steps if step.position != NONE] or [
            (0, NONE)
        ]
        arrived, is_on_course = {NONE}, True
        for position, parent in order:
            code = meant[position]
            if parent not in arrived:
                is_on_course = False
                continue
            if code.intention in heard:
                arrived.add(position)
                yield Outcome(syntax, code, heard[code.intention])
                continue
            substitute = next(
                (key for key in extra if key in groups.get(code.intention, ())), NOTHING
            )
            is_on_course &= not _leads_on(substitute, syntax)
            if code.kind == Kind.MUMBLE and substitute == NOTHING:
                yield Outcome(syntax, code, code)
            else:
                yield Outcome(syntax, code, extra.pop(substitute, NO_ACT))
        if is_on_course and (meant[0].kind < Kind.SILENCE or meant == MUMBLE):
            inserted = next((key for key in extra if key in groups[NOTHING]), NOTHING)
            yield Outcome(syntax, NO_ACT, extra.get(inserted, NO_ACT))


def _leads_on(intention: Intention, syntax: Syntax) -> bool:
    """After such a substitute, the channel itself fills in what follows."""
    return intention != NOTHING and any(
        option.then and option.intention() == intention
        for point in syntax.every_point()
        for option in point.options
    )


def crosses_groups(outcomes: list[list[Outcome]]) -> bool:
    """Whether insertions come in place of deleted acts so often that they are substitutes."""
    after = {True: [0, 0], False: [0, 0]}
    for own in outcomes:
        spoiled = False
        for _, meant, heard, _ in own:
            if meant == NO_ACT:
                after[spoiled][0] += heard != NO_ACT
                after[spoiled][1] += 1
            spoiled = meant != NO_ACT and (spoiled or heard == NO_ACT or meant.kind == Kind.MUMBLE)
    (count, out_of), usual = after[True], (after[False][0] + 1) / (after[False][1] + 1)
    return count > 2 * usual * out_of + 10

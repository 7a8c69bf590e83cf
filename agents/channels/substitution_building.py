"""From a channel's settings to its substitution choice points."""

from __future__ import annotations

import functools
from typing import NamedTuple

from dialogsim.agents.channels.substitution import Substitute, Substitution, SubstitutionPoint
from dialogsim.agents.choices import back_off
from dialogsim.agents.dice import Dice, Odds
from dialogsim.agents.stage import Stage
from dialogsim.configs.channels import Substitutions
from dialogsim.domains.acts import COMMANDS, Kind
from dialogsim.domains.chances import at_most_one
from dialogsim.domains.domain import MISHEARD_KINDS, Domain
from dialogsim.domains.intentions import NOTHING, Intention
from dialogsim.domains.mistakes import Mistakes, spelling
from dialogsim.domains.networks import Syntax

Row = dict[Intention, float]
Group = tuple[Intention, ...]


class EvenRates(NamedTuple):
    substituted: float
    deleted: float = 0.0
    inserted: float = 0.0


class SubstitutionBuilder:
    """Makes a substitution choice point for each intention of each syntax."""

    def __init__(self, stage: Stage, dice: Dice) -> None:
        self.stage, self.dice, self.domain = stage, dice, stage.domain
        self.slots = list(self.domain.slots.values())
        self.even: dict[object, SubstitutionPoint] = {}  # most syntaxes share most groups
        tasks = len(self.domain.tasks)
        subjects = {Kind.INFORM: len(self.slots), Kind.TASK: tasks, Kind.ALSO: tasks}
        subjects[Kind.REQUEST] = len(self.domain.catalogue.columns)
        self.first_of_kind = [0]
        for kind in Kind:
            self.first_of_kind.append(self.first_of_kind[-1] + subjects.get(kind, 1))

    def read(
        self, written: Substitutions, place: str | None, mistakes: Mistakes
    ) -> dict[Intention, Row]:
        """The rows that a study gives, in general or for one state or syntax."""
        states = self.stage.places.among([place]) if place else self.stage.places.states
        rows = {}
        for text, chances in written.items():
            here = mistakes.at(text)
            at_most_one(list(chances.values()), here)
            if meant := self.domain.intentions.read(text, [*MISHEARD_KINDS, Kind.NOTHING], here):
                groups = (
                    intention_groups(state.syntax, self.domain).get(meant, ()) for state in states
                )
                group = dict.fromkeys(other for group in groups for other in group)
                if group:
                    rows[meant] = self.read_row(meant, chances, list(group), here)
                elif states:
                    here.add("no syntax here can express this, so it is never misheard; remove it")
        return rows

    def read_row(
        self,
        meant: Intention,
        chances: dict[str, float],
        group: list[Intention],
        mistakes: Mistakes,
    ) -> Row:
        """In a row, a slot stands for its own wrong value. Hearing it right needs no entry."""
        intentions, row = self.domain.intentions, {}
        others = 0.0
        for text, chance in chances.items():
            if spelling(text) == "others":
                others = chance
                continue
            if meant.kind == Kind.INFORM and spelling(text) == "wrong_value":
                row[meant] = chance
                continue
            heard = intentions.read(text, [*MISHEARD_KINDS, Kind.NOTHING], mistakes.at(text))
            if heard and heard != NOTHING and heard not in group and meant == NOTHING:
                mistakes.at(text).add("no syntax here can express this; remove it")
            elif heard and heard != NOTHING and heard not in group:
                mistakes.at(text).add(
                    f"is not in the intention group of {intentions.write(meant)} "
                    f"({', '.join(map(intentions.write, group))}); "
                    "put the two in one of the domain's `groups`"
                )
            elif heard and heard != meant:
                row[heard] = chance
        rest = [other for other in group if other != meant and other not in row]
        return row | {other: others / len(rest) for other in rest}

    def build(self, rates: EvenRates, rows: dict[str | None, dict[Intention, Row]]) -> Substitution:
        tables: dict[tuple[Syntax, tuple[str | None, ...]], list[SubstitutionPoint]] = {}
        by_state = []
        for state in self.stage.places.states if any(rates) or any(rows.values()) else []:
            places = tuple(place for place in (None, *back_off(state)) if place in rows)
            if (state.syntax, places) not in tables:
                written = {meant: row for place in places for meant, row in rows[place].items()}
                tables[state.syntax, places] = self.table(state.syntax, rates, written)
            by_state.append(tables[state.syntax, places])
        return Substitution(self.dice, self.slots, by_state, self.first_of_kind)

    def table(
        self, syntax: Syntax, rates: EvenRates, written: dict[Intention, Row]
    ) -> list[SubstitutionPoint]:
        table = [SubstitutionPoint([], Odds.of([]))] * self.first_of_kind[-1]
        for meant, group in intention_groups(syntax, self.domain).items():
            position = self.first_of_kind[meant.kind] + max(meant.subject, 0)
            if meant in written:
                table[position] = self.point(meant, group, rates, written[meant])
                continue
            if (key := (meant, group, rates)) not in self.even:
                self.even[key] = self.point(meant, group, rates)
            table[position] = self.even[key]
        return table

    def point(
        self, meant: Intention, group: Group, rates: EvenRates, written: Row | None = None
    ) -> SubstitutionPoint:
        has_other_values = meant.kind == Kind.INFORM and self.slots[meant.subject].size > 1
        others = [other for other in group if other != meant or has_other_values]
        changed = rates.inserted if meant == NOTHING else rates.substituted
        usual = {other: changed / len(others) for other in others}
        usual |= {} if meant == NOTHING else {NOTHING: rates.deleted}
        given = usual if written is None else written
        row = {heard: chance for heard, chance in given.items() if chance and heard in usual}
        substitutes = [Substitute(*heard, self.same_values(meant, heard)) for heard in row]
        scale = self.stage.slot_scales.get(meant.subject, 1) if meant.kind == Kind.INFORM else 1
        return SubstitutionPoint(substitutes, Odds.of([*row.values()]).scaled(scale))

    def same_values(self, meant: Intention, heard: Intention) -> bool:
        return (
            meant.kind == heard.kind == Kind.INFORM
            and self.slots[meant.subject].values == self.slots[heard.subject].values
        )


def intention_groups(syntax: Syntax, domain: Domain) -> dict[Intention, Group]:
    """A group is the options of one choice point, or the commands, unless it is written.

    That of `nothing` is what can be inserted.
    """
    return _groups(syntax, tuple(map(tuple, domain.groups)))


@functools.lru_cache(maxsize=1024)
def _groups(syntax: Syntax, groups: tuple[Group, ...]) -> dict[Intention, Group]:
    written = {member: group for group in groups for member in group}
    commands = [Intention(kind) for kind in COMMANDS if kind in MISHEARD_KINDS]
    derived = {command: dict.fromkeys(commands) for command in commands}
    for point in syntax.every_point():
        options = dict.fromkeys(option.intention() for option in point.options)
        for intention in options:
            derived.setdefault(intention, {}).update(options)
    insertable = [each for each in derived if each in syntax.intentions and each.kind != Kind.ALSO]
    return {NOTHING: tuple(insertable)} | {
        meant: tuple(other for other in written.get(meant, group) if other in derived)
        for meant, group in derived.items()
    }

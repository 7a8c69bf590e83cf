"""A channel's settings, from aligned turns and from N-best lists."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from dialogsim.domains.acts import Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.intentions import NOTHING, Intention
from dialogsim.domains.networks import Syntax
from dialogsim.fitting.alignment import NO_ACT, Alignment, Outcome
from dialogsim.fitting.counting import CLEARLY, UNSEEN, Ledger, never_seen, rounded, surprise
from dialogsim.fitting.habits import BACK_OFF

Heard = Counter[Intention]


class ChannelWriter:
    def __init__(self, domain: Domain, alignment: Alignment, ledger: Ledger) -> None:
        self.domain, self.groups, self.ledger = domain, alignment.groups, ledger
        self.slots, self.write = list(domain.slots.values()), domain.intentions.write
        self.lost: dict[int, float] = defaultdict(float)

    def settings(self, outcomes: Counter[Outcome]) -> dict[str, Any]:
        first = Counter({each: count for each, count in outcomes.items() if each.before is None})
        channel: dict[str, Any] = {"slots": self.slot_rates(first)}
        rows: dict[Intention, dict[Syntax, Heard]] = defaultdict(lambda: defaultdict(Counter))
        for (syntax, meant, heard, _), count in first.items():
            rows[meant.intention][syntax][heard.intention] += count
        general: dict[str, Any] = {}
        special: dict[str, dict[str, Any]] = defaultdict(dict)
        for intention, by_syntax in sorted(rows.items()):
            for place, row in self.rows(intention, by_syntax):
                if row:
                    (special[place] if place else general)[self.write(intention)] = row
        channel |= {"substitutions": general} | ({"in": dict(special)} if special else {})
        return channel | self.recurrence(outcomes, first)

    def slot_rates(self, outcomes: Counter[Outcome]) -> dict[str, Any]:
        lost: Counter[int] = Counter()
        values: dict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
        for (_, meant, heard, _), count in outcomes.items():
            if meant.kind == Kind.INFORM and heard.intention == meant.intention:
                values[meant.subject][meant.value, heard.value] += count
            elif meant.kind == Kind.INFORM and heard == NO_ACT:
                lost[meant.subject] += count
        slots = {}
        for index in sorted({*lost, *values}):
            name, arrived = self.slots[index].name, values[index].total()
            self.lost[index] = self.ledger.chance(
                f"channel.slots.{name}.lost", lost[index], lost[index] + arrived
            )
            slots[name] = {"lost": self.lost[index]} | self.value_errors(index, values[index])
        return slots

    def value_errors(self, index: int, pairs: Counter[tuple[int, int]]) -> dict[str, Any]:
        """Pairs that are clearly commoner than an even spread of wrong values are confusions."""
        slot, path = self.slots[index], f"channel.slots.{self.slots[index].name}"
        said: Counter[int] = Counter()
        for (meant, _), count in pairs.items():
            said[meant] += count
        wrong = {pair: count for pair, count in pairs.items() if pair[0] != pair[1]}
        even = sum(wrong.values()) / max(pairs.total(), 1) / max(slot.size - 1, 1)
        confusions: dict[str, dict[str, float]] = defaultdict(dict)
        confused = 0.0
        for (meant, heard), count in sorted(wrong.items()):
            listed = 0 <= meant < len(slot.values.listed) and heard >= 0
            if (
                listed
                and count > max(even * said[meant], 2)
                and surprise(count, said[meant], even) > 1.5 * CLEARLY
            ):
                text, other = slot.values.text(meant), slot.values.text(heard)
                chance = count / (said[meant] + BACK_OFF)
                confusions[text][other] = self.ledger.note(
                    f"{path}.confusions.{text}.{other}", chance, count, said[meant]
                )
                confused += chance * said[meant]
        rate = self.ledger.chance(
            f"{path}.wrong_value", sum(wrong.values()) - confused, pairs.total() - confused
        )
        return {"wrong_value": rate} | ({"confusions": dict(confusions)} if confusions else {})

    def rows(
        self, meant: Intention, by_syntax: dict[Syntax, Heard]
    ) -> Iterable[tuple[str, dict[str, float]]]:
        """A syntax has a row of its own where its errors clearly differ from the others'."""
        pooled = sum(by_syntax.values(), Counter())
        apart = [syntax for syntax, own in by_syntax.items() if _stands_out(own, pooled - own)]
        rest = {syntax: own for syntax, own in by_syntax.items() if syntax not in apart}
        yield "", self.row("channel.substitutions", meant, rest or by_syntax)
        for syntax in apart:
            row = self.row(f"channel.in.{syntax.name}", meant, {syntax: by_syntax[syntax]})
            yield syntax.name, row

    def row(self, path: str, meant: Intention, by_syntax: dict[Syntax, Heard]) -> dict[str, float]:
        counts = sum(by_syntax.values(), Counter())
        group = {each: None for syntax in by_syntax for each in self.groups[syntax].get(meant, ())}
        # A slot's own rates have its deletions, and a mumble has nothing to lose.
        deletable = meant.kind not in (Kind.INFORM, Kind.NOTHING, Kind.MUMBLE)
        others = [each for each in (*group, *[NOTHING] * deletable) if each != meant]
        row = {}
        for heard in sorted(others, key=lambda each: -counts[each]):
            if counts[heard] or heard == NOTHING:
                # A slot that this step gives has still to survive the slot errors.
                survives = 1 - self.lost[heard.subject] * (heard.kind == Kind.INFORM)
                chance = min(counts[heard] / (counts.total() + 1) / survives, 1)
                chance = chance or never_seen(counts.total())
                setting = f"{path}.{self.write(meant)}.{self.write(heard)}"
                row[self.write(heard)] = self.ledger.note(
                    setting, chance, counts[heard], counts.total()
                )
        if len(row) < len(others):
            row["others"] = self.ledger.chance(
                f"{path}.{self.write(meant)}.others", 0, counts.total()
            )
        excess = max(sum(row.values()) * 1.01, 1) if sum(row.values()) > 1 else 1
        return {text: rounded(chance / excess) for text, chance in row.items()}

    def recurrence(self, outcomes: Counter[Outcome], first: Counter[Outcome]) -> dict[str, float]:
        tries: Counter[int] = Counter()
        failures: Counter[int] = Counter()
        for (_, meant, heard, _), count in first.items():
            if meant.kind == Kind.INFORM:
                tries[meant.subject] += count
                failures[meant.subject] += count * (heard != meant)
        retries = failed = twice = same = 0
        expected = by_chance = 0.0
        for (_, meant, heard, before), count in outcomes.items():
            if before is not None:
                retries, failed = retries + count, failed + count * (heard != meant)
                expected += count * failures[meant.subject] / max(tries[meant.subject], 1)
                if heard != meant and heard.intention == before.intention == meant.intention:
                    twice, same = twice + count, same + count * (heard == before)
                    by_chance += count / max(self.slots[meant.subject].size - 1, 1)
        settings = {}
        for name, count, out_of, usual in (
            ("retry_error", failed, retries, expected),
            ("same_wrong_value", same, twice, by_chance),
        ):
            if count > usual and surprise(count, out_of, usual / out_of) > CLEARLY:
                settings[name] = self.ledger.chance(
                    f"channel.{name}", count - usual, out_of - usual
                )
        return settings


def _stands_out(own: Heard, rest: Heard) -> bool:
    chances = {heard: (rest[heard] + UNSEEN) / (rest.total() + 1) for heard in own + rest}
    oddest = max(surprise(own[heard], own.total(), chance) for heard, chance in chances.items())
    return own.total() < rest.total() and oddest > 1.5 * CLEARLY

"""Callers' chances, from the choices that they were seen to make."""

from __future__ import annotations

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dialogsim.domains.acts import Kind
from dialogsim.domains.domain import Domain
from dialogsim.fitting.counting import CLEARLY, UNSEEN, Ledger, never_seen, rounded, surprise
from dialogsim.fitting.understudy import CONFUSED_KINDS, Observation, Toss

Numbers = NDArray[np.float64]

BACK_OFF = 5.0  # occasions that a wider estimate counts for in a narrower one
ROUNDS = 60
_NOT_SETTINGS = ("gives all", "gives one", "errs")
_BY_PLACE = ("choices", "omits", "needless", "confused")


class Cell(NamedTuple):
    setting: str
    subject: str
    place: str


class Counts(NamedTuple):
    """By cell."""

    events: Numbers
    occasions: Numbers
    chances: Numbers
    walks: Numbers  # the occasions, with those in walks that came to nothing


class Habits:
    """Distinct observations against the cells that they count in. Weights say whose they are."""

    def __init__(self, observations: list[Observation], by_state: bool) -> None:
        self.observations, self.by_state = observations, by_state
        self.indexes: dict[Cell, int] = {}
        made = [self.in_cells(each, _choices_in(each)) for each in observations]
        unmade = [self.in_cells(each, each.wordless or ()) for each in observations]
        self.cells = list(self.indexes)
        self.happened, self.failed = (self.matrix(made, outcome) for outcome in (True, False))
        self.if_wordless = [self.matrix(unmade, outcome) for outcome in (True, False)]
        self.could_be_wordless = np.array([bool(each.wordless) for each in observations])
        groups = {key: at for at, key in enumerate(dict.fromkeys(cell[:2] for cell in self.cells))}
        self.groups = np.array([groups[cell[:2]] for cell in self.cells], int)

    def in_cells(self, seen: Observation, choices: Iterable[Toss]) -> list[tuple[int, bool]]:
        state = seen.place.name if self.by_state else ""
        place = seen.situation.name.lower() if seen.situation else state
        cells = []
        for setting, subject, happened in choices:
            cell = Cell(setting, subject, place if setting in _BY_PLACE else "")
            cells.append((self.indexes.setdefault(cell, len(self.indexes)), happened))
        return cells

    def matrix(self, rows: list[list[tuple[int, bool]]], outcome: bool) -> Any:
        pairs = [
            (row, cell) for row, own in enumerate(rows) for cell, each in own if each == outcome
        ]
        places = np.array(pairs, int).reshape(-1, 2).T
        return sparse.csr_array((np.ones(len(pairs)), tuple(places)), (len(rows), len(self.cells)))

    def chance_of_no_words(self, chances: Numbers) -> Numbers:
        logs = self.if_wordless[0] @ np.log(chances) + self.if_wordless[1] @ np.log1p(-chances)
        return np.where(self.could_be_wordless, np.minimum(np.exp(logs), 0.99), 0.0)

    def log_likelihoods(self, chances: Numbers) -> Numbers:
        logs: Numbers = self.happened @ np.log(chances) + self.failed @ np.log1p(-chances)
        return logs - np.log1p(-self.chance_of_no_words(chances))

    def estimate(
        self,
        weights: Numbers,
        wider: Numbers | None = None,
        start: Numbers | None = None,
        rounds: int = ROUNDS,
    ) -> Counts:
        """A caller whose walk gives nothing walks again, so EM adds the walks that no log shows."""
        events, failures = weights @ self.happened, weights @ self.failed
        chances = self.smoothed(events, events + failures, wider) if start is None else start
        for _ in range(rounds):
            wordless = self.chance_of_no_words(chances)
            unseen = weights * wordless / (1 - wordless)
            more, fewer = (unseen @ matrix for matrix in self.if_wordless)
            walks = events + failures + more + fewer
            chances = self.smoothed(events + more, walks, wider)
        return Counts(events, events + failures, chances, walks)

    def smoothed(self, events: Numbers, occasions: Numbers, wider: Numbers | None) -> Numbers:
        if wider is None:
            pooled = [np.bincount(self.groups, each) for each in (events, occasions)]
            wider = ((pooled[0] + UNSEEN) / (pooled[1] + 2 * UNSEEN))[self.groups]
        chances: Numbers = (events + BACK_OFF * wider) / (occasions + BACK_OFF)
        return chances.clip(1e-6, 1 - 1e-6)


def _choices_in(seen: Observation) -> list[Toss]:
    if seen.confusion == Kind.HANG_UP:  # it stands for the whole call
        return list(seen.choices)
    if not seen.is_explained:
        return [Toss("confused", "", False)]
    choices = [Toss("confused", "", seen.confusion != Kind.NOTHING), *seen.choices]
    if seen.portion:
        given, asked = seen.portion
        choices.append(Toss("gives all", "", given == asked))
        choices += [Toss("gives one", "", given == 1)] * (given < asked)
    return choices


class UserWriter:
    """One user type's settings."""

    def __init__(self, habits: Habits, domain: Domain, path: str, ledger: Ledger) -> None:
        self.habits, self.domain, self.path, self.ledger = habits, domain, path, ledger

    def settings(self, weights: Numbers, counts: Counts) -> dict[str, Any]:
        self.seen = list(zip(self.habits.observations, weights.tolist(), strict=True))
        self.kinds: Counter[Kind] = Counter()
        self.picks: Counter[tuple[str, int]] = Counter()
        for seen, weight in self.seen:
            self.kinds[seen.confusion] += weight * seen.is_explained
            for pick in seen.picks:
                self.picks[pick[:2]] += weight
        user: dict[str, Any] = {"reply": reply} if (reply := self.reply()) != "all" else {}
        groups = defaultdict(list)
        for index, cell in enumerate(self.habits.cells):
            groups[cell[:2]].append(index)
        within: dict[str, dict[str, Any]] = defaultdict(dict)
        for (setting, subject), indexes in sorted(groups.items()):
            if setting not in _NOT_SETTINGS and counts.occasions[indexes].sum() >= 1:
                for place, *figures in self.backed_off(indexes, counts):
                    path = f"{self.path}.in.{place}" if place else self.path
                    self.write(within[place] if place else user, path, setting, subject, *figures)
        return user | ({"in": dict(sorted(within.items()))} if within else {})

    def backed_off(
        self, indexes: list[int], counts: Counts
    ) -> list[tuple[str, float, float, float]]:
        """The pooled estimate, and those of the places that clearly differ from it."""
        events, occasions, chances, walks = (each.tolist() for each in counts)

        def pooled(members: list[int]) -> tuple[float, float, float]:
            weights = [walks[at] + 1e-9 for at in members]
            mean = statistics.fmean([chances[at] for at in members], weights)
            least = never_seen(float(counts.occasions[indexes].sum()))
            chance = min(max(mean, least), 1 - least) if counts.events[indexes].any() else least
            return chance, sum(events[at] for at in members), sum(occasions[at] for at in members)

        rest, apart = list(indexes), []
        while len(rest) > 1:
            chance = pooled(rest)[0]
            odd = {
                at: surprise(chances[at] * walks[at], walks[at], chance)
                for at in rest
                if self.habits.cells[at].place
            }
            if max(odd.values(), default=0) < CLEARLY / 2:
                break
            apart.append(most := max(odd, key=odd.__getitem__))
            rest.remove(most)
        return [
            ("", *pooled(rest)),
            *((self.habits.cells[at].place, *pooled([at])) for at in apart),
        ]

    def write(
        self, user: dict[str, Any], path: str, setting: str, subject: str, *figures: float
    ) -> None:
        chance = self.ledger.note(".".join(filter(None, [path, setting, subject])), *figures)
        if setting == "confused":
            total = sum(self.kinds[kind] for kind in CONFUSED_KINDS) + UNSEEN
            user[setting] = {
                kind.name.lower(): rounded(chance * share)
                for kind in CONFUSED_KINDS
                if (share := (self.kinds[kind] + UNSEEN / len(CONFUSED_KINDS)) / total)
                and (self.kinds[kind] or path == self.path)
            }
        elif setting == "choices":
            user.setdefault(setting, {})[subject] = self.options(subject, chance)
        elif subject:
            user.setdefault(setting, {})[subject] = chance
        else:
            user[setting] = chance

    def options(self, name: str, chance: float) -> dict[str, float]:
        options = self.domain.points[name].options
        picks = [self.picks[name, position] for position in range(len(options))]
        if len(options) > 1 and not any(picks):  # the goal leaves no choice but whether to speak
            return {"nothing": round(1 - chance, 12)}
        total = sum(picks) + UNSEEN * len(options)
        return {
            self.domain.intentions.write(option.intention()): round(
                chance * (count + UNSEEN) / total, 9
            )
            for option, count in zip(options, picks, strict=True)
        }

    def reply(self) -> str:
        portions = [(seen.portion, weight) for seen, weight in self.seen if seen.portion]
        return max(
            ("all", "part", "one"),
            key=lambda reply: sum(
                weight * np.log(chance_of_portion(reply, *portion) + 0.01)
                for portion, weight in portions
            ),
        )


def chance_of_portion(reply: str, given: int, asked: int) -> float:
    if reply == "part":
        return float(1 / (2**asked - 1))
    return (given == 1) / asked if reply == "one" else float(given == asked)

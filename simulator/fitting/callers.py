"""A study's users and its channel, from a corpus or from a resample of it."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np
from scipy import sparse

from dialogsim.agents.users.searcher import Situation
from dialogsim.domains.acts import Kind
from dialogsim.fitting.alignment import Outcome
from dialogsim.fitting.corpus import Corpus
from dialogsim.fitting.counting import CLEARLY, Ledger, surprise
from dialogsim.fitting.errors import ChannelWriter
from dialogsim.fitting.habits import Cell, Counts, Habits, Numbers, UserWriter
from dialogsim.fitting.kinds import group_callers
from dialogsim.fitting.lists import fit_nbest, listings_of
from dialogsim.fitting.understudy import Observation, Observed, Toss

ROOM_TO_SCALE = 0.5  # above this chance, an error could not be as much likelier for some callers
_ERRS = Cell("errs", "", "")


class Callers:
    def __init__(self, corpus: Corpus, by_state: bool) -> None:
        self.corpus, self.outcomes = corpus, corpus.alignment.outcomes
        self.listings = [listings_of(script.call) for script in corpus.scripts]
        scalable = _errors_can_scale(self.outcomes)
        indexes: dict[Observation, int] = {}
        calls, seen = [], []
        for call, own in enumerate(corpus.observed):
            for each in [*own.turns, _whole_call(own, self.outcomes[call] if scalable else [])]:
                calls.append(call)
                seen.append(indexes.setdefault(each, len(indexes)))
        self.habits = Habits(list(indexes), by_state)
        self.by_call = sparse.csr_array((np.ones(len(calls)), (calls, seen)))
        names = [script.call.caller or number for number, script in enumerate(corpus.scripts)]
        numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
        self.caller_of = np.array([numbers[name] for name in names])
        self.members = np.ones((len(numbers), 1))

    def find_types(self, most: int) -> list[float]:
        calls = np.arange(len(self.caller_of))
        callers = sparse.csr_array((np.ones(len(calls)), (self.caller_of, calls)))
        self.members, gains = group_callers(self.habits, callers @ self.by_call, most)
        return gains

    def users(self, times: Numbers, ledger: Ledger) -> list[dict[str, Any]]:
        """`times` says how often each call counts."""
        by_type = self.members[self.caller_of] * times[:, None]
        everyone = self.habits.estimate(times @ self.by_call)
        if by_type.shape[1] == 1:
            writer = UserWriter(self.habits, self.corpus.domain, "users.caller", ledger)
            return [{"name": "caller"} | writer.settings(times @ self.by_call, everyone)]
        calls = {f"type_{number}": own for number, own in enumerate(by_type.T, 1)}
        shares = ledger.shares(
            "users.share", {name: float(own.sum()) for name, own in calls.items()}
        )
        users = []
        for name, own in calls.items():
            weights = own @ self.by_call
            counts = self.habits.estimate(weights, everyone.chances)
            writer = UserWriter(self.habits, self.corpus.domain, f"users.{name}", ledger)
            scale = self.error_scale(counts, everyone)
            users.append(
                {"name": name, "share": shares[name]} | scale | writer.settings(weights, counts)
            )
        return users

    def error_scale(self, own: Counts, everyone: Counts) -> dict[str, float]:
        if (at := self.habits.indexes.get(_ERRS)) is None:
            return {}
        differs = surprise(own.events[at], own.occasions[at], everyone.chances[at]) > CLEARLY / 4
        return (
            {"error_scale": round(float(own.chances[at] / everyone.chances[at]), 3)}
            if differs
            else {}
        )

    def channel(self, times: Numbers, ledger: Ledger) -> dict[str, Any]:
        drawn = np.repeat(np.arange(len(times)), times.astype(int)).tolist()
        outcomes = Counter(outcome for call in drawn for outcome in self.outcomes[call])
        writer = ChannelWriter(self.corpus.domain, self.corpus.alignment, ledger)
        listings = [each for call in drawn for each in self.listings[call]]
        return writer.settings(outcomes) | fit_nbest(listings, ledger)


def _whole_call(observed: Observed, outcomes: list[Outcome]) -> Observation:
    """What belongs to no one turn: staying on the line, and having values misheard."""
    choices = [Toss("hang_up", "", False)] * observed.waits
    choices += [Toss("hang_up", "", True)] * observed.gave_up
    tries = [each for each in outcomes if each.meant.kind == Kind.INFORM and each.before is None]
    choices += sorted(Toss(_ERRS.setting, "", each.heard != each.meant) for each in tries)
    place = observed.turns[0].place
    return Observation(place, Situation.NOT_SEARCHING, Kind.HANG_UP, choices=tuple(choices))


def _errors_can_scale(outcomes: list[list[Outcome]]) -> bool:
    said = Counter(each.meant.intention for own in outcomes for each in own)
    wrong = Counter(
        each.meant.intention for own in outcomes for each in own if each.heard != each.meant
    )
    return all(count <= ROOM_TO_SCALE * said[meant] + 10 for meant, count in wrong.items())

"""A study's users and its channel, from a corpus or from a resample of it."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np
from scipy import sparse

from dialogsim.agents.users.searcher import Situation
from dialogsim.domains.acts import Kind
from dialogsim.fitting.alignment import NO_ACT, Aligner, Outcome
from dialogsim.fitting.corpus import Corpus
from dialogsim.fitting.counting import Ledger
from dialogsim.fitting.errors import ChannelWriter, fit_nbest
from dialogsim.fitting.habits import Habits, Numbers, UserWriter
from dialogsim.fitting.kinds import group_callers
from dialogsim.fitting.scenes import Code, Script
from dialogsim.fitting.understudy import Choice, Observation

ROOM_TO_SCALE = 0.5  # above this chance, an error could not be as much likelier for some callers


class Callers:
    def __init__(self, corpus: Corpus, by_state: bool) -> None:
        self.corpus, self.aligner = corpus, Aligner(corpus.domain, corpus.places)
        self.outcomes = [self.aligner.outcomes(script) for script in corpus.scripts]
        scalable = _errors_can_scale(self.outcomes)
        indexes: dict[Observation, int] = {}
        calls, seen = [], []
        for call, (script, own) in enumerate(zip(corpus.scripts, corpus.observations, strict=True)):
            for each in [
                *own,
                _whole_call(script, own[0], self.outcomes[call] if scalable else []),
            ]:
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
        count, everyone = by_type.shape[1], self.habits.estimate(times @ self.by_call)
        names = ["caller"] if count == 1 else [f"type_{number + 1}" for number in range(count)]
        users = []
        for name, calls in zip(names, by_type.T, strict=True):
            weights = calls @ self.by_call
            counts = everyone if count == 1 else self.habits.estimate(weights, everyone.chances)
            user: dict[str, Any] = {"name": name}
            if count > 1:
                share = ledger.chance(f"users.{name}.share", calls.sum(), times.sum())
                user |= {} if name == names[0] else {"share": share}
                if (errs := self.habits.indexes.get(("errs", "", ""))) is not None:  # type: ignore[call-overload]
                    user["error_scale"] = round(
                        float(counts.chances[errs] / everyone.chances[errs]), 3
                    )
            writer = UserWriter(self.habits, self.corpus.domain, f"users.{name}", ledger)
            users.append(user | writer.settings(weights, counts))
        if count > 1:
            users[0] = {
                "name": names[0],
                "share": round(1 - sum(each["share"] for each in users[1:]), 12),
            } | users[0]
        return users

    def channel(self, times: Numbers, ledger: Ledger) -> dict[str, Any]:
        drawn = np.repeat(np.arange(len(times)), times.astype(int)).tolist()
        outcomes = Counter(outcome for call in drawn for outcome in self.outcomes[call])
        channel = ChannelWriter(self.corpus.domain, self.aligner, ledger).settings(outcomes)
        return channel | fit_nbest([self.corpus.scripts[call].call for call in drawn], ledger)


def _whole_call(script: Script, like: Observation, outcomes: list[Outcome]) -> Observation:
    """What belongs to no one turn: staying on the line, and being misheard."""
    last = script.scenes[-1]
    ended = Code(Kind.BYE) in (*last.meant, *last.heard) or script.call.closing
    hung_up = script.call.ending == "hung_up" if script.call.ending else not ended
    choices = [Choice("hang_up", "", False)] * len(script.scenes) + [
        Choice("hang_up", "", True)
    ] * hung_up
    counted = [each for each in outcomes if each.meant != NO_ACT and each.before is None]
    choices += sorted(Choice("errs", "", each.heard != each.meant) for each in counted)
    return Observation(like.place, Situation.NOT_SEARCHING, Kind.HANG_UP, choices=tuple(choices))


def _errors_can_scale(outcomes: list[list[Outcome]]) -> bool:
    said = Counter(each.meant.intention for own in outcomes for each in own)
    wrong = Counter(
        each.meant.intention for own in outcomes for each in own if each.heard != each.meant
    )
    return all(count <= ROOM_TO_SCALE * said[meant] + 10 for meant, count in wrong.items())

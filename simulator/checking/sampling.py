"""The search of a sample of calls, and the shrinking of those that break a property."""

from __future__ import annotations

import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from dialogsim.agents.prompt import Ending
from dialogsim.checking.drawing import Drawing, Length
from dialogsim.checking.findings import Counterexample
from dialogsim.checking.limits import Clock
from dialogsim.checking.steering import NO_ERROR, Following, Script, Steering
from dialogsim.checking.watching import Trial
from dialogsim.configs.properties import USUAL_SAMPLES
from dialogsim.domains.acts import NONE

_MOST_SHRINKS = 500  # calls for one property
_MOST_WAITED = 60  # seconds, in calls that a bot failed


@dataclass
class Sample:
    """The calls that count for one property, which have up to `errors` errors."""

    errors: int
    calls: int = 0
    bot_failures: int = 0
    broken: Counterexample | None = None  # the smallest


class Sampling:
    def __init__(self, trial: Trial, errors: dict[str, int], samples: int) -> None:
        self.point, self.samples = trial.call.point, samples
        self.by_name = {name: Sample(most) for name, most in errors.items()}
        self.rules = [rule for rule in trial.rules if rule.name in errors]
        bot, claims = self.point.settings.manager.bot, [rule.claim for rule in self.rules]
        more = min(bot.concurrency, samples) - 1 if bot else 0
        self.trials = [trial, *(Trial(self.point, claims) for _ in range(more))]
        self.chance, self.length = random.Random(self.point.settings.seed), Length()
        self.waited = 0.0

    def run(self) -> dict[str, Sample]:
        clock, at_once = Clock(self.samples / USUAL_SAMPLES), len(self.trials)
        with ThreadPoolExecutor(at_once) as pool:
            for first in range(0, self.samples, at_once):
                drawings = [self.drawing() for _ in range(min(at_once, self.samples - first))]
                outcomes = (pool.map if at_once > 1 else map)(self.play, self.trials, drawings)
                for trial, drawing, found in zip(self.trials, drawings, outcomes, strict=False):
                    self.note(trial, drawing, found)
                if clock.is_out() or self.waited > _MOST_WAITED:
                    break
        for name, sample in self.by_name.items():
            if sample.broken:
                sample.broken = self.shrink(name, sample.broken)
        return self.by_name

    def drawing(self) -> Drawing:
        """A call with more errors than a property allows does not count for it."""
        errors = self.chance.choice(sorted({sample.errors for sample in self.by_name.values()}))
        may_cancel = any(rule.tries_cancelling for rule in self.rules)
        # A bot's calls overlap, so each has random numbers of its own.
        fraction = random.Random(self.chance.random()).random
        return Drawing(lambda count: int(fraction() * count), errors, may_cancel, self.length)

    def play(self, trial: Trial, steering: Steering) -> dict[str, Counterexample]:
        start = time.monotonic()
        found = trial.watch(steering, self.by_name)
        if trial.call.dialogue.ending == Ending.BOT_FAILURE:
            self.waited += time.monotonic() - start
        return found

    def note(self, trial: Trial, drawing: Drawing, found: dict[str, Counterexample]) -> None:
        call, cancelled = trial.call, 0 < drawing.cancels_in <= drawing.turn
        self.length = Length(drawing.turn, drawing.occasions)
        for rule in self.rules:
            sample, broken = self.by_name[rule.name], found.get(rule.name)
            if call.errors <= sample.errors and (rule.tries_cancelling or not cancelled):
                sample.calls += 1
                sample.bot_failures += call.dialogue.ending == Ending.BOT_FAILURE
            if broken and broken.errors <= sample.errors:
                sample.broken = min(sample.broken or broken, broken, key=lambda each: each.size)
                sample.errors = broken.errors

    def shrink(self, name: str, broken: Counterexample) -> Counterexample:
        """Leave turns out, and decisions to their likeliest outcome, as long as it breaks."""
        script, size = broken.script, None
        tries, clock = 0, Clock(share=1 / len(self.by_name))

        def attempt(simpler: Script) -> None:
            nonlocal script, broken, tries
            if tries < _MOST_SHRINKS and self.waited <= _MOST_WAITED and not clock.is_out():
                tries += 1
                again = self.play(self.trials[0], Following(simpler)).get(name)
                if again and again.size <= broken.size:
                    script, broken = simpler, again

        while broken.size != size:
            size = broken.size
            for place in list(script):
                attempt({other: kinds for other, kinds in script.items() if other != place})
            for turn in range(len(broken.transcript.turns) - 1, 0, -1):
                for count in (3, 2, 1):
                    attempt(_without_turns(script, turn, count))
            for place, kind, position in _decisions_in(script):
                outcomes = list(script[place][kind])
                outcomes[position] = NONE
                attempt(script | {place: script[place] | {kind: outcomes}})
        return broken


def _decisions_in(script: Script) -> list[tuple[str, str, int]]:
    return [
        (place, kind, position)
        for place, kinds in script.items()
        for kind, outcomes in kinds.items()
        for position, outcome in enumerate(outcomes)
        if outcome not in (NONE, NO_ERROR.get(kind))
    ]


def _without_turns(script: Script, first: int, count: int) -> Script:
    shorter: Script = {}
    for place, kinds in script.items():
        found = re.fullmatch(r"turn (\d+) (.*)", place)
        if not found or int(found[1]) < first:
            shorter[place] = kinds
        elif int(found[1]) >= first + count:
            shorter[f"turn {int(found[1]) - count} {found[2]}"] = kinds
    return shorter

"""The search of a sample of calls, where not all can be searched."""

from __future__ import annotations

import random
from dataclasses import dataclass

from dialogsim.agents.prompt import Ending
from dialogsim.checking.drawing import Drawing, Length
from dialogsim.checking.findings import Counterexample
from dialogsim.checking.shrinking import Shrinking
from dialogsim.checking.watching import Trial
from dialogsim.plugins.threads import Threads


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

    def run(self) -> dict[str, Sample]:
        at_once = len(self.trials)
        with Threads(at_once) as pool:
            for first in range(0, self.samples, at_once):
                drawings = [self.drawing() for _ in range(min(at_once, self.samples - first))]
                outcomes = (pool.map if at_once > 1 else map)(self.play, self.trials, drawings)
                for trial, drawing, found in zip(self.trials, drawings, outcomes, strict=False):
                    self.note(trial, drawing, found)
        for name, sample in self.by_name.items():
            if sample.broken:
                sample.broken = Shrinking(self.trials[0], name, sample.broken).run()
        return self.by_name

    def drawing(self) -> Drawing:
        """A call with more errors than a property allows does not count for it."""
        errors = self.chance.choice(sorted({sample.errors for sample in self.by_name.values()}))
        may_cancel = any(rule.tries_cancelling for rule in self.rules)
        # A bot's calls overlap, so each has random numbers of its own.
        fraction = random.Random(self.chance.random()).random
        return Drawing(lambda count: int(fraction() * count), errors, may_cancel, self.length)

    def play(self, trial: Trial, drawing: Drawing) -> dict[str, Counterexample]:
        return trial.watch(drawing, self.by_name)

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

"""Callers who persist: a Mesa model in which they call again, learn, and leave."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import mesa
import numpy as np
import pandas

from dialogsim.agents.returning import ReturningCaller
from dialogsim.configs.analysis import PopulationSettings
from dialogsim.configs.axes import Choice
from dialogsim.configs.sources import Source
from dialogsim.domains.chances import shares_of
from dialogsim.domains.mistakes import InputError
from dialogsim.engines.choice import EngineName, choose_engine
from dialogsim.measures import BAD_CALL, Field
from dialogsim.study import Study, load, vary

MEASURES = ("calls", "success", "turns", "retention")


class PopulationModel(mesa.Model):
    """Returning callers as a Mesa model. Each step is a day, whose calls go to an engine together.

    Further keywords are overrides by dotted path, so that `mesa.batch_run` can vary any setting.
    `datacollector` has the day's calls, success and turns, and the share of the callers who have
    not left, overall and as `success:NAME` and so on for each user type.
    """

    def __init__(
        self,
        study: Source | Study,
        overrides: Mapping[str, Any] | None = None,
        engine: EngineName = "auto",
        rng: int | None = None,
        **settings: Any,
    ) -> None:
        if rng is not None and "seed" in settings:
            raise InputError("both `rng` and `seed` set the seed; give one")
        changes = {**(overrides or {}), **settings, **({} if rng is None else {"seed": int(rng)})}
        point = load(study, changes).only_point()
        if not point.settings.population:
            [point] = vary(point, [Choice({}, {"population": {}})])
        super().__init__(rng=point.settings.seed)
        self.user_names = point.settings.user_names
        self.settings = own = point.settings.population or PopulationSettings()
        self.engine = choose_engine(engine, own.callers * own.days, [point]).for_point(point)
        shares = np.array(shares_of([user.share for user in point.settings.users], point.mistakes))
        types = self.rng.choice(len(shares), own.callers, p=shares / shares.sum())
        scales = (self._factors(spread) for spread in (own.error_spread, own.patience_spread))
        self.callers = [
            ReturningCaller(self, own, *traits)
            for traits in zip(types.tolist(), *scales, strict=True)
        ]
        self.at_first = np.bincount(types, minlength=len(shares))
        self.day = self.calls_made = 0
        self.today: dict[str, float] = {}
        names = [
            *MEASURES,
            *(f"{measure}:{user}" for user in self.user_names for measure in MEASURES),
        ]
        self.datacollector = mesa.DataCollector(
            {"day": "day"} | {name: lambda model, name=name: model.today[name] for name in names}
        )

    def _factors(self, spread: float) -> list[float]:
        factors: list[float] = self.rng.lognormal(
            -(spread**2) / 2, spread, self.settings.callers
        ).tolist()
        return factors

    def step(self) -> None:
        self.day += 1
        calling = [caller for caller in self.callers if caller.calls_today()]
        traits = np.array([caller.traits() for caller in calling], float)
        fields = [Field.USER, Field.SUCCESS, Field.TURNS, BAD_CALL]
        blocks = [np.empty((len(fields), 0))]
        for start in range(0, len(calling), 100_000):
            block = traits[start : start + 100_000]
            calls = range(self.calls_made, self.calls_made + len(block))
            blocks.append(self.engine.play(calls, fields, block)[1])
            self.calls_made = calls.stop
        types, successes, turns, bad = np.hstack(blocks)
        for caller, was_bad in zip(calling, bad.tolist(), strict=True):
            caller.remember(bool(was_bad))
        self.callers = [caller for caller in self.callers if not caller.has_left]
        self._take_stock(types.astype(int), successes, turns)
        self.datacollector.collect(self)
        self.running = self.day < self.settings.days

    def _take_stock(self, types: Any, successes: Any, turns: Any) -> None:
        count = len(self.user_names)
        staying = np.array([caller.user_type for caller in self.callers], int)
        sums = [np.bincount(types, weights, count) for weights in (None, successes, turns)]
        table = np.array([*sums, np.bincount(staying, minlength=count), self.at_first])
        suffixes = ["", *(f":{name}" for name in self.user_names)]
        for suffix, column in zip(suffixes, [table.sum(axis=1), *table.T], strict=True):
            calls, succeeded, spent, stayed, began = column.tolist()
            ratios = (succeeded, calls), (spent, calls), (stayed, began)
            values = (
                int(calls),
                *(above / below if below else float("nan") for above, below in ratios),
            )
            self.today |= {
                name + suffix: value for name, value in zip(MEASURES, values, strict=True)
            }

    def to_frame(self) -> pandas.DataFrame:
        """A row for each day so far, for all the callers and for each user type."""
        wide = self.datacollector.get_model_vars_dataframe()
        groups = [("all", "all", ""), *(("user", name, f":{name}") for name in self.user_names)]
        tables = (
            pandas.DataFrame(
                {"day": wide["day"], "by": by, "group": name}
                | {each: wide[each + suffix] for each in MEASURES}
            )
            for by, name, suffix in groups
        )
        return pandas.concat(tables).sort_values("day", kind="stable", ignore_index=True)

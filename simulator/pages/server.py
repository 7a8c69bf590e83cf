"""What the live page asks for, and the answers: pieces of HTML, or a file's text."""

from __future__ import annotations

import functools
import secrets
import threading
from typing import Annotated, Any

from pydantic import BaseModel, Field

from dialogsim import charts
from dialogsim.charts.names import in_words
from dialogsim.configs.schema import MOST_DIALOGUES
from dialogsim.domains.mistakes import InputError
from dialogsim.engines.choice import EngineName
from dialogsim.logs.lines import to_line
from dialogsim.pages.blocks import group_tables, render
from dialogsim.pages.controls import controls_of, moved
from dialogsim.pages.games import Game
from dialogsim.pages.live import Sample, affordable_calls
from dialogsim.pages.playing import Situation, as_log
from dialogsim.pages.stepping import step_through
from dialogsim.point import Point
from dialogsim.results.files import to_study_file
from dialogsim.results.transcript import NamedAct, Transcript
from dialogsim.study import Study

MOST_GAMES = 16
MOST_VALUES_LISTED = 500
SETTINGS_KEPT = 4

ROUTES = (
    *("controls", "numbers", "paths", "spread", "settings", "steps"),
    *("start", "draft", "say", "log"),
)
"""The methods of a Page that answer a POST to their name."""


class Setting(BaseModel):
    """A point of the study, and the controls that have been moved from there."""

    point: Annotated[int, Field(ge=0)] = 0
    values: dict[str, Any] = {}


class Asked(BaseModel):
    now: Setting = Setting()
    pinned: Setting | None = None
    call: Annotated[int, Field(ge=0, lt=MOST_DIALOGUES)] | None = None
    noise: bool = True
    game: str = ""
    acts: list[NamedAct] = []


class Page:
    def __init__(self, study: Study, engine: EngineName, calls: int | None) -> None:
        self.study, self.engine = study, engine
        affordable = affordable_calls(study.points[0], engine)
        self.calls = calls or affordable
        self.games: dict[str, Game] = {}
        self.lock = threading.Lock()
        # By a setting's JSON.
        self._points = functools.lru_cache(SETTINGS_KEPT)(self._new_point)
        self._samples = functools.lru_cache(SETTINGS_KEPT)(self._new_sample)

    def home(self) -> str:
        points = [in_words(point.parameters) for point in self.study.points]
        return render("live.html", name=self.study.name, points=points)

    def controls(self, asked: Asked) -> str:
        return render("controls.html", controls=controls_of(self._point(asked.now)))

    def numbers(self, asked: Asked) -> str:
        now, pinned, words = self._sample(asked.now), None, None
        if asked.pinned:
            pinned = self._sample(asked.pinned)
            words = in_words(pinned.point.parameters | asked.pinned.values) or "the study as it is"
        return render("numbers.html", tiles=now.tiles(pinned), result=now.result, pinned=words)

    def paths(self, asked: Asked) -> str:
        chart = charts.path_chart(self._sample(asked.now).paths())
        return render("fragment.html", blocks=[chart], styled=False)

    def spread(self, asked: Asked) -> str:
        now = self._sample(asked.now).result
        both = asked.pinned and {"now": now, "pinned": self._sample(asked.pinned).result}
        blocks = [charts.distribution_chart(both or now), *group_tables(now)]
        return render("fragment.html", blocks=blocks, styled=False)

    def settings(self, asked: Asked) -> str:
        return to_study_file(self._point(asked.now).document)

    def steps(self, asked: Asked) -> str:
        call, moments = step_through(self._point(asked.now), asked.call or 0)
        return render("steps.html", call=call, moments=moments)

    def start(self, asked: Asked) -> str:
        game, key = Game(self._point(asked.now), asked.noise, asked.call), secrets.token_hex(8)
        with self.lock:
            self.games[key] = game
            if len(self.games) > MOST_GAMES:
                self.games.pop(next(iter(self.games))).abandon()
        return self._show_game(key, [])

    def draft(self, asked: Asked) -> str:
        return self._show_game(asked.game, asked.acts)

    def say(self, asked: Asked) -> str:
        self._game(asked.game).say(asked.acts)
        return self._show_game(asked.game, [])

    def log(self, asked: Asked) -> str:
        if not isinstance(played := self._game(asked.game).now, Transcript):
            raise InputError("play the call to its end first")
        return to_line(as_log(played))

    def _point(self, setting: Setting) -> Point:
        return self._points(setting.model_dump_json())

    def _new_point(self, key: str) -> Point:
        setting = Setting.model_validate_json(key)
        if setting.point >= len(self.study.points):
            raise InputError(f"the study has no point {setting.point}; load the page again")
        return moved(self.study.points[setting.point], setting.values)

    def _sample(self, setting: Setting) -> Sample:
        with self.lock:
            return self._samples(setting.model_dump_json())

    def _new_sample(self, key: str) -> Sample:
        return Sample(self._points(key), self.calls, self.engine)

    def _game(self, key: str) -> Game:
        if (game := self.games.get(key)) is None or game.now is None:
            raise InputError("this call is over; start another")
        return game

    def _show_game(self, key: str, draft: list[NamedAct]) -> str:
        game = self._game(key)
        values = {
            name: slot.values.listed[:MOST_VALUES_LISTED]
            for name, slot in game.point.domain.slots.items()
        }
        is_open = isinstance(game.now, Situation)
        return render(
            "game.html", key=key, now=game.now, is_open=is_open, draft=draft, values=values
        )

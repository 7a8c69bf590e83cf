"""The live page's server. It listens on loopback, and answers only its own page."""

from __future__ import annotations

import functools
import logging
import secrets
import socket
import threading
from typing import Annotated, Any

import flask
from pydantic import BaseModel, Field, ValidationError
from werkzeug.serving import BaseWSGIServer, make_server

from dialogsim.configs.schema import MOST_DIALOGUES
from dialogsim.domains.mistakes import InputError
from dialogsim.engines.choice import EngineName
from dialogsim.logs.lines import to_line
from dialogsim.pages.blocks import render
from dialogsim.pages.controls import controls_of, moved
from dialogsim.pages.games import Game
from dialogsim.pages.live import View, affordable_calls, step_through
from dialogsim.pages.playing import Situation, as_log
from dialogsim.point import Point
from dialogsim.results.files import to_study_file
from dialogsim.results.formats import brief_text
from dialogsim.results.transcript import NamedAct, Transcript
from dialogsim.study import Study

LOOPBACK = "127.0.0.1"
MOST_GAMES = 16
MOST_VALUES_LISTED = 500
MOST_REQUEST_BYTES = 2**20

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
        "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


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
    """Each public method answers a POST to its name."""

    ROUTES = (
        "controls",
        "numbers",
        "paths",
        "spread",
        "settings",
        "steps",
        "start",
        "draft",
        "say",
        "log",
    )

    def __init__(self, study: Study, engine: EngineName, calls: int | None) -> None:
        self.study, self.engine = study, engine
        affordable = affordable_calls(study.points[0], engine)
        self.calls = calls or affordable
        self.games: dict[str, Game] = {}
        self.lock = threading.Lock()
        self._cached_view = functools.lru_cache(maxsize=8)(self._new_view)

    def controls(self, asked: Asked) -> str:
        return render("controls.html", controls=controls_of(self._point(asked.now)))

    def numbers(self, asked: Asked) -> str:
        pinned = asked.pinned and self._describe(asked.pinned)
        return render("numbers.html", view=self._view(asked), pinned=pinned)

    def paths(self, asked: Asked) -> str:
        return render("fragment.html", blocks=self._view(asked).paths(), styled=False)

    def spread(self, asked: Asked) -> str:
        return render("fragment.html", blocks=self._view(asked).spread(), styled=False)

    def settings(self, asked: Asked) -> str:
        return to_study_file(self._point(asked.now).document)

    def steps(self, asked: Asked) -> str:
        point = self._point(asked.now)
        call, moments = step_through(point, asked.call or 0)
        return render("steps.html", call=call, moments=moments, worded=point.is_worded)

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
        if setting.point >= len(self.study.points):
            raise InputError(f"the study has no point {setting.point}; load the page again")
        return moved(self.study.points[setting.point], setting.values)

    def _describe(self, setting: Setting) -> str:
        parameters = self.study.points[setting.point].parameters if self._point(setting) else {}
        return brief_text(parameters | setting.values) or "the study as it is"

    def _view(self, asked: Asked) -> View:
        with self.lock:
            return self._cached_view(asked.model_dump_json(include={"now", "pinned"}))

    def _new_view(self, key: str) -> View:
        asked = Asked.model_validate_json(key)
        points = [self._point(each) for each in (asked.now, asked.pinned) if each]
        return View(points, self.calls, self.engine)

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


def new_app(page: Page) -> flask.Flask:
    app = flask.Flask("dialogsim.pages")
    # Another name for this address is how a foreign site would read the page.
    app.config.update(TRUSTED_HOSTS=[LOOPBACK, "localhost"], MAX_CONTENT_LENGTH=MOST_REQUEST_BYTES)

    @app.before_request
    def refuse_other_origins() -> None:
        own = flask.request.host_url.removesuffix("/")
        if flask.request.headers.get("Origin", own) != own:
            flask.abort(403)

    @app.after_request
    def confine(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(InputError)
    def explain(error: InputError) -> flask.Response:
        return flask.Response("\n".join(error.mistakes), 422, mimetype="text/plain")

    @app.get("/")
    def home() -> str:
        points = [brief_text(point.parameters) for point in page.study.points]
        return render("live.html", name=page.study.name, points=points)

    @app.post(f"/<any({', '.join(Page.ROUTES)}):name>")
    def answer(name: str) -> flask.Response:
        try:
            asked = Asked.model_validate(flask.request.get_json())
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
        return flask.Response(getattr(page, name)(asked), mimetype="text/plain")

    return app


def open_server(study: Study, port: int, engine: EngineName, calls: int | None) -> BaseWSGIServer:
    """Bound, but not yet serving. Port 0 is any free one."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise InputError(f"port {port}: cannot be listened on ({error}); choose another") from None
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with listener:
        app = new_app(Page(study, engine, calls))
        return make_server(
            LOOPBACK, listener.getsockname()[1], app, threaded=True, fd=listener.fileno()
        )

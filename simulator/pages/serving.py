"""Opening a study's live page."""

from __future__ import annotations

import threading
from types import TracebackType

from dialogsim.api import Overrides
from dialogsim.configs.sources import Source
from dialogsim.domains.extras import require
from dialogsim.domains.mistakes import InputError
from dialogsim.engines.choice import EngineName
from dialogsim.results.tally import MOST_CALLS
from dialogsim.study import Study, load


class LivePage:
    """It is served from a thread until it is closed, or the program ends."""

    def __init__(self, study: Study, port: int, engine: EngineName, dialogues: int | None) -> None:
        require("flask", "serve")
        from dialogsim.pages.server import LOOPBACK, open_server

        self._server = open_server(study, port, engine, dialogues)
        self.url = f"http://{LOOPBACK}:{self._server.port}/"
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True)
        self._thread.start()

    def wait(self) -> None:
        while self._thread.is_alive():
            self._thread.join(0.5)  # on Windows, Ctrl-C waits for a timeout

    def close(self) -> None:
        self._server.shutdown()

    def __enter__(self) -> LivePage:
        return self

    def __exit__(self, *raised: type[BaseException] | BaseException | TracebackType | None) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<LivePage at {self.url}>"


def serve(
    study: Source | Study,
    overrides: Overrides = None,
    *,
    port: int = 0,
    dialogues: int | None = None,
    engine: EngineName = "auto",
) -> LivePage:
    """Serve a study's live page on loopback, at any free port unless one is given.

    Each move simulates `dialogues` calls. If absent, it is as many as keep the page quick.
    """
    changes = {**(overrides or {}), **({} if dialogues is None else {"dialogues": dialogues})}
    loaded = load(study, changes)
    calls = None if dialogues is None else loaded.points[0].settings.dialogues
    if calls and calls > MOST_CALLS:
        raise InputError(f"dialogues: a live page simulates {MOST_CALLS:,} at most; use `report`")
    return LivePage(loaded, port, engine, calls)

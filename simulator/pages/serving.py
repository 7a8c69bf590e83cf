"""Opening a study's live page."""

from __future__ import annotations

import threading
import webbrowser

from dialogsim.api import Overrides
from dialogsim.configs.overrides import with_options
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
        from dialogsim.pages.hosting import LOOPBACK, Host, listen, server_for
        from dialogsim.pages.server import Page

        with listen(port) as listener:  # first, since compiling the engine takes a while
            self._host = Host(Page(study, engine, dialogues))
            self._server = server_for(self._host, listener)
        self._origin = f"http://{LOOPBACK}:{self._server.port}"
        self.url = self._origin + self._host.home
        """Whoever has it can use the page."""
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True)
        self._thread.start()

    def open_in_browser(self) -> None:
        webbrowser.open(self._origin + self._host.new_entrance())

    def wait(self) -> None:
        while self._thread.is_alive():
            self._thread.join(0.5)  # on Windows, Ctrl-C waits for a timeout

    def close(self) -> None:
        self._server.shutdown()
        self._thread.join()  # it frees the port

    def __enter__(self) -> LivePage:
        return self

    def __exit__(self, *raised: object) -> None:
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
    loaded = load(study, with_options(overrides, dialogues=dialogues))
    calls = None if dialogues is None else loaded.points[0].settings.dialogues
    if calls and calls > MOST_CALLS:
        raise InputError(f"dialogues: a live page simulates {MOST_CALLS:,} at most; use `report`")
    return LivePage(loaded, port, engine, calls)

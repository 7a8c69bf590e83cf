"""Putting the live page on loopback, for the person who started it alone."""

from __future__ import annotations

import logging
import secrets
import socket

import flask
from pydantic import ValidationError
from werkzeug import Response
from werkzeug.serving import BaseWSGIServer, make_server

from dialogsim.domains.mistakes import InputError
from dialogsim.pages.saved import first_problem
from dialogsim.pages.server import ROUTES, Asked, Page

LOOPBACK = "127.0.0.1"
MOST_REQUEST_BYTES = 2**20

_ELSEWHERE = "Open the whole address that `dialogsim serve` printed. It changes at each start."
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
        "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Host(flask.Flask):
    """Others on this machine can reach the port too, so the page lies under a secret `home`."""

    def __init__(self, page: Page) -> None:
        self.page, self.home = page, f"/{secrets.token_urlsafe(16)}/"
        self.tickets: set[str] = set()
        super().__init__("dialogsim.pages", static_url_path=f"{self.home}static")
        # Another name for this address is how a foreign site would read the page.
        self.config["TRUSTED_HOSTS"] = [LOOPBACK, "localhost"]
        self.config["MAX_CONTENT_LENGTH"] = MOST_REQUEST_BYTES
        self.before_request(_refuse_other_origins)
        self.after_request(_confined)
        self.register_error_handler(InputError, lambda error: _text(str(error), 422))
        self.register_error_handler(404, lambda _: _text(_ELSEWHERE, 404))
        self.get(self.home)(page.home)
        self.get("/enter/<ticket>")(self.enter)
        self.post(f"{self.home}<any({', '.join(ROUTES)}):name>")(self.answer)

    def new_entrance(self) -> str:
        """A path that leads home once. Others can read the command line that opens a browser."""
        self.tickets.add(ticket := secrets.token_urlsafe(16))
        return f"/enter/{ticket}"

    def enter(self, ticket: str) -> Response:
        try:
            self.tickets.remove(ticket)
        except KeyError:
            flask.abort(404)
        return flask.redirect(self.home)

    def answer(self, name: str) -> Response:
        if not flask.request.is_json:  # which another site's form cannot send
            flask.abort(415)
        try:
            asked = Asked.model_validate_json(flask.request.get_data())
        except ValidationError as error:
            raise InputError(first_problem(error)) from None
        return _text(getattr(self.page, name)(asked))


def _text(body: str, status: int = 200) -> Response:
    return flask.Response(body, status, mimetype="text/plain")


def _refuse_other_origins() -> None:
    own = flask.request.host_url.removesuffix("/")
    if flask.request.headers.get("Origin", own) != own:
        flask.abort(403)


def _confined(response: flask.Response) -> flask.Response:
    response.headers.update(_HEADERS)
    return response


def listen(port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        return socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise InputError(f"port {port}: cannot be listened on ({error}); choose another") from None


def server_for(host: Host, listener: socket.socket) -> BaseWSGIServer:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its log would hold the secret
    port = listener.getsockname()[1]
    return make_server(LOOPBACK, port, host, threaded=True, fd=listener.fileno())

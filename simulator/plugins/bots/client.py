"""One connection to a bot. It never sends a request twice, follows a redirect or uses a proxy.

httpx takes three times as long over a request, and has no time limit for a whole reply.
"""

from __future__ import annotations

import functools
import http.client
import io
import json
import os
import selectors
import socket
import ssl
import time
import weakref
from typing import Any
from urllib.parse import urlsplit

from dialogsim.configs.plugins import BotSettings
from dialogsim.domains.mistakes import InputError, shorten

MOST_REPLY_BYTES = 1_000_000

_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class BotFailure(Exception):
    """A turn that the bot did not answer. The cause is one of a few words, for counting."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(cause, detail)
        self.cause, self.detail = cause, detail


class Client:
    def __init__(self, settings: BotSettings) -> None:
        self.url, self.timeout = urlsplit(settings.url), settings.timeout
        self.connection = http.client.HTTPConnection(self.url.netloc, timeout=self.timeout)
        if self.url.scheme == "https":
            context = _trusting(os.environ.get("SSL_CERT_FILE"))
            self.connection = http.client.HTTPSConnection(
                self.url.netloc, timeout=self.timeout, context=context
            )
        weakref.finalize(self, self.connection.close)
        self.headers = f"Host: {self.url.netloc}\r\nAccept-Encoding: identity\r\n"
        self.headers += "Content-Type: application/json\r\n"
        if name := settings.token_from:
            token = os.environ.get(name, "").strip()
            if not (token and token.isascii() and token.isprintable()):
                raise InputError(f"manager.bot.token_from: set the variable {name} to the token")
            self.headers += f"Authorization: Bearer {token}\r\n"

    def require_listener(self) -> None:
        """A wrong address is the study's mistake, and not a failure of every call."""
        try:
            self.connection.connect()
        except OSError as error:
            trouble = f"no bot listens there: {error.strerror or error}; "
            trouble += "start it, or correct the URL"
            if isinstance(error, ssl.SSLCertVerificationError):
                trouble = f"its certificate is not trusted: {error.verify_message}; "
                trouble += "if it is your own, name its file in the variable SSL_CERT_FILE"
            elif isinstance(error, ssl.SSLError):
                trouble = f"it does not speak TLS ({error.reason}); try http://"
            raise InputError(f"{self.url.geturl()}: {trouble}") from None
        finally:
            self.connection.close()

    def request(self, path: str, body: Any = None) -> Any:
        """POST the body as JSON, or GET if there is none. Return the reply's JSON."""
        try:
            status, content = self._exchange(path, body)
        except (OSError, ValueError, http.client.HTTPException) as error:
            self.connection.close()
            if isinstance(error, TimeoutError):
                raise BotFailure("timeout", f"no reply in {self.timeout:g} s") from None
            raise BotFailure("connection", f"{type(error).__name__}: {error}"[:200]) from None
        if not 200 <= status < 300:
            said = content.decode(errors="replace")
            raise BotFailure("error", f"HTTP status {status}: {shorten(said)}")
        if len(content) > MOST_REPLY_BYTES:
            raise BotFailure("malformed", f"more than {MOST_REPLY_BYTES:,} bytes")
        if not content.strip():
            raise BotFailure("empty", "the reply has no body")
        try:
            # A number keeps its spelling, since values are text.
            return json.loads(content, parse_int=str, parse_float=str)
        except (ValueError, RecursionError):
            said = content.decode(errors="replace")
            raise BotFailure("malformed", f"not JSON: {shorten(said)}") from None

    def _exchange(self, path: str, body: Any) -> tuple[int, bytes]:
        connection, deadline = self.connection, time.monotonic() + self.timeout
        if connection.sock and _is_readable(connection.sock):  # the bot has closed it
            connection.close()
        elif connection.sock:
            connection.sock.settimeout(self.timeout)
        target = f"{path or '/'}?{self.url.query}" if self.url.query else path or "/"
        method, content = ("GET", "") if body is None else ("POST", json.dumps(body))
        head = f"{method} {target} HTTP/1.1\r\n{self.headers}Content-Length: {len(content)}\r\n"
        connection.send(f"{head}\r\n{content}".encode())  # `request` would wake the bot twice
        hurried: Any = _Hurried(connection.sock, deadline)
        with http.client.HTTPResponse(hurried) as response:
            response.begin()
            reply = response.read(MOST_REPLY_BYTES + 1)
            if response.length and len(reply) <= MOST_REPLY_BYTES:
                raise http.client.IncompleteRead(reply, response.length)
            if response.will_close or len(reply) > MOST_REPLY_BYTES:
                connection.close()
            return response.status, reply


class _Hurried(io.RawIOBase):
    """A socket's own timeout is for each read, so a trickle could outlast it for ever."""

    def __init__(self, sock: socket.socket, deadline: float) -> None:
        self.sock, self.deadline = sock, deadline

    def makefile(self, mode: str) -> io.BufferedReader:
        return io.BufferedReader(self)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        self.sock.settimeout(left)
        return self.sock.recv_into(buffer)


@functools.cache
def _trusting(certificates: str | None) -> ssl.SSLContext:
    """OpenSSL reads that variable itself, and takes a while over the system's certificates."""
    return ssl.create_default_context()


def _is_readable(sock: socket.socket) -> bool:
    with _Selector() as selector:
        selector.register(sock, selectors.EVENT_READ)
        return bool(selector.select(0))

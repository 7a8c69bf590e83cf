"""What a study may say about parts of your own: Python classes, and bots behind HTTP."""

from __future__ import annotations

from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field

from dialogsim.domains.mistakes import shorten
from dialogsim.domains.settings import Name, Names, Settings, read_number, shorthand
from dialogsim.domains.shorthands import between, keyword, short_for

MOST_CONCURRENCY = 256
MOST_SECONDS = 3_600
MOST_REPLIES = 5_000

BotProtocol = Literal["json", "rasa"]
Speech = Literal["acts", "sentences"]


class Trusted(str):
    """Code or a URL that the command line or the calling program names, rather than a file."""

    found: Any = None  # the class itself, if that is what was given


def code_of(factory: Any) -> Trusted:
    """A class, as text that results and saved studies can hold."""
    named = getattr(factory, "func", factory)
    named = named if hasattr(named, "__qualname__") else type(named)
    code = Trusted(f"{named.__module__}:{named.__qualname__}")
    code.found = factory
    return code


def code_like(what: str, example: str) -> BeforeValidator:
    """For a field of type Any, since pydantic's str would drop its file and its being trusted."""

    def read(typed: Any) -> Any:
        if not (isinstance(typed, str) and all(typed.rpartition(":"))):
            raise ValueError(
                f"expected a file and a {what}, like {example}, or a module and a {what}, "
                f"not {shorten(typed)}"
            )
        return typed

    return shorthand(read, str)


def _read_url(typed: Any) -> Any:
    parts = urlsplit(typed if isinstance(typed, str) else "")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError(f"expected a URL, like http://127.0.0.1:5005, not {shorten(typed)}")
    if not all(0 < len(label) < 64 for label in parts.hostname.rstrip(".").split(".")):
        raise ValueError(f"{shorten(parts.hostname)} is not the name of a host")
    if parts.username is not None:
        raise ValueError("results would show this password; use `token_from` instead")
    if not (typed.isascii() and typed.isprintable()) or " " in typed:
        raise ValueError("write spaces and letters outside ASCII with % codes, like %20")
    return typed


def _read_seconds(typed: Any) -> float:
    if not 0 < (seconds := float(read_number(typed))) <= MOST_SECONDS:
        raise ValueError(f"must be more than 0 and at most {MOST_SECONDS:,} seconds, not {typed}")
    return seconds


class Pluggable(Settings):
    """A part that a class of your own can stand in for."""

    python: Annotated[Any, code_like("class", "mine.py:Careful")] = None
    """A class of your own, as `file.py:Class` or `module:Class`. It runs only with `--trust`."""
    options: dict[Name, Any] = Field(default_factory=dict)
    """Keyword arguments for that class."""


class BotSettings(Settings):
    """A manager behind HTTP."""

    url: Annotated[Any, shorthand(_read_url, str)]
    """Where it listens. It is called only with `--trust`."""
    protocol: Annotated[BotProtocol, keyword(BotProtocol)] = "json"
    """dialogsim's own `json`, or the REST channel of `rasa`."""
    speech: Annotated[Speech, keyword(Speech)] = "sentences"
    """Rasa: whether callers speak in `sentences`, or in `acts`, which bypass its understanding."""
    intents: dict[Name, Name] = Field(default_factory=dict)
    """Rasa: with `speech: acts`, the intent for each of the caller's acts."""
    opening: Name | None = None
    """What callers say to open the conversation."""
    replies: dict[Name, Names] = Field(default_factory=dict, max_length=MOST_REPLIES)
    """The acts that the bot's sentences mean, beside those of the domain's wording. `{slot}` stands
    for a value, and `*` for any words."""
    timeout: Annotated[float, shorthand(_read_seconds, float | str)] = 10.0
    """The seconds that it may take over one reply."""
    concurrency: Annotated[int, between(1, MOST_CONCURRENCY)] = 8
    """How many conversations it holds at once."""
    token_from: Name | None = None
    """An environment variable, named `DIALOGSIM_...`, that holds a bearer token for it."""


Bot = Annotated[BotSettings, short_for("url", BotSettings | str)]

"""Settings that are one of some words, a number in a range, or short for a mapping."""

from collections.abc import Callable
from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, Field

from dialogsim.domains.mistakes import advice, shorten, spelling
from dialogsim.domains.settings import read_whole_number, shorthand


def keyword(words: Any) -> BeforeValidator:
    """Accept a Literal's words in any letter case, with - or _."""
    known = {spelling(word): word for word in get_args(words)}

    def read(typed: Any) -> Any:
        if spelling(typed) not in known:
            hint = advice(str(typed), get_args(words))
            raise ValueError(f"{shorten(typed)} is not allowed; {hint}")
        return known[spelling(typed)]

    return BeforeValidator(read)


def short_for(key: str, accepts: Any) -> BeforeValidator:
    """A single word or number in place of a mapping stands for this key of it."""

    def expand(typed: Any) -> Any:
        return {key: typed} if isinstance(typed, str | int | float) else typed

    return shorthand(expand, accepts)


def word_or(words: Any, read_count: Callable[[Any], Any], what: str) -> BeforeValidator:
    """One of a Literal's words, or else a whole number."""

    def read(typed: Any) -> Any:
        if spelling(typed) in get_args(words):
            return spelling(typed)
        try:
            count = read_whole_number(typed)
        except ValueError:
            hint = advice(str(typed), [*get_args(words), what])
            raise ValueError(f"{shorten(typed)} is not allowed; {hint}") from None
        return read_count(count)

    return shorthand(read, words | int)


def between(least: int, most: int) -> BeforeValidator:
    """A whole number in a range."""

    def read(typed: Any) -> int:
        if not least <= (number := read_whole_number(typed)) <= most:
            raise ValueError(f"must be from {least:,} to {most:,}, not {typed}")
        return number

    return shorthand(read, Annotated[int, Field(ge=least, le=most)] | str)

"""What is wrong with logs, gathered so that one run reports every broken call."""

import re
from collections.abc import Iterable, Iterator

from pydantic import ValidationError

from dialogsim.domains.mistakes import MOST_REPORTED, InputError, Step, advice, shorten
from dialogsim.domains.settings import FORMAT

_EXPECTED = {
    "float_parsing": "a number",
    "float_type": "a number",
    "finite_number": "a number",
    "string_type": "text",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "tuple_type": "a list, in [ ]",
    "list_type": "a list, in [ ]",
    "dict_type": "keys and values, in { }",
    "model_type": "keys and values, in { }",
    "dataclass_type": "keys and values, in { }",
    "less_than_equal": "a probability, from 0 to 1",
    "greater_than_equal": "a probability, from 0 to 1",
}


class Problems:
    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, *problems: str) -> None:
        self.found += problems
        if len(self.found) >= MOST_REPORTED:
            stop = f"stopped after {MOST_REPORTED} mistakes"
            raise InputError(*self.found[:MOST_REPORTED], stop)

    def raise_any(self) -> None:
        if self.found:
            raise InputError(*self.found)


def explained(
    error: ValidationError, keys: Iterable[str] = ()
) -> Iterator[tuple[tuple[Step, ...], str]]:
    """The path to each mistake, and what is wrong there. `keys` are those that would be right."""
    for detail in error.errors()[:MOST_REPORTED]:
        kind, path = detail["type"], detail["loc"]
        if kind == "unexpected_keyword_argument":
            yield path, f"is not a key of this part; {advice(str(path[-1]), list(keys))}"
        elif kind == "missing":
            yield path, "is missing"
        elif kind == "too_long":
            yield path, f"is longer than the limit of {detail['ctx']['max_length']:,}"
        elif kind in _EXPECTED:
            yield path, f"expected {_EXPECTED[kind]}, not {shorten(detail['input'])}"
        else:
            yield path, re.sub(r"^Value error, ", "", detail["msg"])


def check_format(version: object) -> None:
    if str(version).removesuffix(".0") != str(FORMAT):
        raise ValueError(f"is in format {shorten(version)}, and this release reads format {FORMAT}")


def at(place: str, path: Iterable[Step], problem: str) -> str:
    return ": ".join(filter(None, [place, ".".join(map(str, path)), problem]))

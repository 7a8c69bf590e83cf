"""The base of every schema: numbers and keywords as people type them, and readable errors."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterable
from decimal import Decimal, InvalidOperation
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from dialogsim.domains.mistakes import (
    Mistakes,
    Step,
    Text,
    advice,
    is_left_out,
    key_like,
    shorten,
    spelling,
)

FORMAT = 1
"""The version of the file formats that this release writes."""

_JOINT = "\0"


def read_number(typed: Any) -> Decimal:
    """`0.1`, `1e-3`, `1_000_000` and `10%` are all numbers."""
    text = str(typed).strip()
    try:
        number = Decimal(text.removesuffix("%"))
    except InvalidOperation:
        hint = "; write 1000 or 0.5, without a comma" if "," in text else ""
        got = "nothing" if typed is None else shorten(text)
        raise ValueError(f"expected a number, not {got}{hint}") from None
    if not number.is_finite() or (number and number.adjusted() > 30):
        raise ValueError(f"expected a number below 1e30, not {shorten(text)}")
    return number / 100 if text.endswith("%") else number


def read_whole_number(typed: Any) -> int:
    number = read_number(typed)
    if number != number.to_integral_value():
        raise ValueError(f"expected a whole number, not {shorten(typed)}")
    return int(number)


def as_data(typed: Any) -> Any:
    """Typed text as JSON would hold it: `0.1` is a number, but `all` and `0123` are text."""
    if isinstance(typed, dict):
        return {str(key): as_data(value) for key, value in typed.items()}
    if isinstance(typed, list):
        return [as_data(item) for item in typed]
    if not isinstance(typed, Text):
        return typed.item() if hasattr(typed, "item") else typed  # NumPy's numbers
    if typed.quoted or re.match(r"0\d", typed):
        return str(typed)
    with contextlib.suppress(ValueError):
        number = read_number(typed)
        return int(number) if number == int(number) and "." not in typed else float(number)
    return {"true": True, "false": False}.get(typed.lower(), str(typed))


def read_chance(typed: Any) -> float:
    chance = float(read_number(typed))
    if not 0 <= chance <= 1:
        raise ValueError(f"expected a probability, from 0 to 1 or like 5%, not {typed}")
    return chance


def _read_limit(typed: Any) -> int | None:
    if spelling(typed) in ("none", "never"):
        return None
    if not 1 <= (limit := read_whole_number(typed)) <= 10**9:
        raise ValueError(f"expected a whole number from 1 to 1e9, or `never`, not {typed}")
    return limit


def keyword(words: Any) -> BeforeValidator:
    """Accept a Literal's words in any letter case, with - or _."""
    known = {spelling(word): word for word in get_args(words)}

    def read(typed: Any) -> Any:
        if spelling(typed) not in known:
            hint = advice(str(typed), get_args(words))
            raise ValueError(f"{shorten(typed)} is not allowed; {hint}")
        return known[spelling(typed)]

    return BeforeValidator(read)


def shorthand(expand: Callable[[Any], Any], accepts: Any) -> BeforeValidator:
    """A shorter way to write a setting. `accepts` is what the JSON Schema shows."""
    return BeforeValidator(expand, json_schema_input_type=accepts)


def _listed(typed: Any) -> Any:
    return [typed] if isinstance(typed, str) else typed


Number = Annotated[float, shorthand(lambda typed: float(read_number(typed)), float | str)]
Weight = Annotated[Number, Field(ge=0)]
Whole = Annotated[int, shorthand(read_whole_number, int | str)]
Chance = Annotated[float, shorthand(read_chance, float | str)]
Limit = Annotated[int | None, shorthand(_read_limit, int | Literal["never"] | None)]
Name = Annotated[str, Field(min_length=1), shorthand(lambda typed: typed, str | float | bool)]
Sentences = Annotated[list[str], shorthand(_listed, list[str] | str)]
Names = Annotated[list[Name], shorthand(_listed, list[Name] | Name)]


class Settings(BaseModel):
    """A mapping in a file. Unknown keys are mistakes; a key with nothing after it is left out."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, typed: Any) -> Any:
        if is_left_out(typed):
            return {}
        if not isinstance(typed, dict):
            return typed
        known = cls.keys()
        tidy: dict[Any, Any] = {}
        for key, value in typed.items():
            if spelling(key) not in known or spelling(key) in tidy:
                # pydantic reports only the key, so the key carries what its message needs.
                tidy[_JOINT.join([str(key), " ".join(known)])] = value
            elif not is_left_out(value):
                tidy[spelling(key)] = value
        return tidy

    @classmethod
    def keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    def changed(self, names: Iterable[str]) -> list[str]:
        """Those of the named settings that differ from their defaults."""
        fields = type(self).model_fields
        usual = {name: fields[name].get_default(call_default_factory=True) for name in names}
        return [name for name in usual if getattr(self, name) != usual[name]]

    @classmethod
    def read(cls, typed: Any, mistakes: Mistakes) -> Self:
        """Validate, and report. Bad entries are left out, so that later checks still can run."""
        try:
            return cls.model_validate(typed)
        except ValidationError as error:
            problems = [_explain(details) for details in error.errors(include_url=False)]
        for path, problem in problems:
            mistakes.at(*path).add(problem)
        for path, _ in reversed(problems):
            mistakes.excused.append(tuple(map(spelling, (*mistakes.path, *path))))
            typed = _without(typed, path)
        with contextlib.suppress(ValidationError):
            return cls.model_validate(typed)
        mistakes.raise_any()
        raise AssertionError("a failed validation reports a mistake")


class FileSettings(Settings):
    """What every file may state."""

    format: Whole = FORMAT
    """The version of the file format."""
    description: str = ""
    """A line about it, for people."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_newer(cls, typed: Any) -> Any:
        if isinstance(typed, dict) and read_whole_number(typed.get("format") or FORMAT) != FORMAT:
            raise ValueError(
                f"this is format {typed['format']}, and this dialogsim reads format {FORMAT}; "
                "upgrade dialogsim"
            )
        return typed


_EXPECTED = {
    "dict_type": "`key: value` pairs",
    "model_type": "`key: value` pairs",
    "list_type": "a list, such as [a, b]",
    "string_type": "text",
    "string_too_short": "some text",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
}


def _explain(details: ErrorDetails) -> tuple[tuple[Step, ...], str]:
    path = tuple(step for step in details["loc"] if step != "[key]")
    kind, typed, limits = details["type"], details["input"], details.get("ctx", {})
    if kind == "extra_forbidden":
        key, _, allowed = str(path[-1]).rpartition(_JOINT)
        known = allowed.split()
        twice = "this key is given twice; keep one"
        problem = twice if spelling(key) in known else f"unknown key; {advice(key, known)}"
        return (*path[:-1], key), problem
    if kind == "missing":
        return path, "this key is missing; add it"
    if kind == "value_error":
        return path, str(limits["error"])
    if kind == "too_short":
        return path, f"needs at least {limits['min_length']}"
    if kind == "too_long":
        return path, f"has more than the limit of {limits['max_length']:,}"
    shapes = {dict: "a mapping", list: "a list", type(None): "nothing"}
    got = shapes.get(type(typed)) or shorten(typed)
    if kind in _EXPECTED:
        return path, f"expected {_EXPECTED[kind]}, not {got}"
    return path, f"{details['msg'].replace('Input should be', 'must be')}, not {got}"


def _without(node: Any, path: tuple[Step, ...]) -> Any:
    """A copy without the entry at the path. A list keeps its length, for the sake of the paths."""
    if not path:
        return node
    step, rest = path[0], path[1:]
    if isinstance(node, dict) and (key := key_like(node, step)) is not None:
        if rest:
            return node | {key: _without(node[key], rest)}
        return {other: value for other, value in node.items() if other != key}
    if isinstance(node, list) and isinstance(step, int) and step < len(node):
        return [*node[:step], _without(node[step], rest), *node[step + 1 :]]
    return node

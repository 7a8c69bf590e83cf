"""The base of every schema: numbers and keywords as people type them, and readable errors."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from dialogsim.domains.explanations import JOINT, explain
from dialogsim.domains.mistakes import (
    MOST_REPORTED,
    Mistakes,
    Step,
    Text,
    is_left_out,
    key_like,
    shorten,
    spelling,
)

FORMAT = 1
"""The version of the file formats that this release writes."""


def read_number(typed: Any) -> Decimal:
    """`0.1`, `1e-3`, `1_000_000`, `1/3` and `10%` are all numbers."""
    text = str(typed).strip()
    try:
        above, slash, below = text.removesuffix("%").partition("/")
        number = Decimal(above) / Decimal(below) if slash else Decimal(above)
    except ArithmeticError:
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
        return typed
    if typed.quoted or re.search(r"^0\d|/", typed):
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


def shorthand(expand: Callable[[Any], Any], accepts: Any) -> BeforeValidator:
    """A shorter way to write a setting. `accepts` is what the JSON Schema shows."""
    return BeforeValidator(expand, json_schema_input_type=accepts)


def shown_as(accepts: Any) -> BeforeValidator:
    """For other ways to write a setting, which are spelt out before the schema sees them."""
    return shorthand(lambda typed: typed, accepts)


def _read_weight(typed: Any) -> float:
    if (weight := float(read_number(typed))) < 0:
        raise ValueError(f"must be 0 or more, not {typed}")
    return weight


def listed(typed: Any) -> Any:
    return [typed] if isinstance(typed, str) else typed


Number = Annotated[float, shorthand(lambda typed: float(read_number(typed)), float | str)]
Weight = Annotated[float, shorthand(_read_weight, Annotated[float, Field(ge=0)] | str)]
Whole = Annotated[int, shorthand(read_whole_number, int | str)]
Chance = Annotated[float, shorthand(read_chance, Annotated[float, Field(ge=0, le=1)] | str)]
Limit = Annotated[int | None, shorthand(_read_limit, int | Literal["never"] | None)]
Name = Annotated[str, Field(min_length=1), shown_as(str | float | bool)]
Sentences = Annotated[list[str], shorthand(listed, list[str] | str)]
Names = Annotated[list[Name], shorthand(listed, list[Name] | Name)]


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
        known = cls.key_names()
        tidy: dict[Any, Any] = {}
        for key, value in typed.items():
            if (own := spelling(key)) not in known or own in tidy:
                # pydantic reports only the key, so the key carries what its message needs.
                tidy[JOINT.join([str(key), " ".join(known)])] = value
            elif not is_left_out(value):
                tidy[own] = value
        return tidy

    @classmethod
    @functools.cache
    def key_names(cls) -> tuple[str, ...]:
        return tuple(field.alias or name for name, field in cls.model_fields.items())

    @classmethod
    @functools.cache
    def _default(cls, name: str) -> Any:
        return cls.model_fields[name].get_default(call_default_factory=True)

    def changed(self, names: Iterable[str]) -> list[str]:
        """Those of the named settings that differ from their defaults."""
        return [name for name in names if getattr(self, name) != self._default(name)]

    @classmethod
    def sections(cls, path: str = "") -> Iterator[tuple[str, type[Settings]]]:
        """This mapping and those within it, by path. `*` is any name, or any item of a list."""

        def within(annotation: Any, here: str) -> Iterator[tuple[str, type[Settings]]]:
            if isinstance(annotation, type) and issubclass(annotation, Settings):
                yield from annotation.sections(here)
            for argument in get_args(annotation):
                yield from within(argument, here + ".*" * (get_origin(annotation) in (list, dict)))

        yield path, cls
        for key, field in zip(cls.key_names(), cls.model_fields.values(), strict=True):
            yield from within(field.annotation, f"{path}.{key}".lstrip("."))

    @classmethod
    def read(cls, typed: Any, mistakes: Mistakes) -> Self:
        """Validate, and report. Bad entries are left out, so that later checks still can run."""
        try:
            return cls.model_validate(typed)
        except ValidationError as error:
            homes = {
                key: path for path, each in reversed([*cls.sections()]) for key in each.key_names()
            }
            errors = error.errors(include_url=False)
            problems = [explain(details, homes) for details in errors[: 2 * MOST_REPORTED]]
        for path, problem in problems:
            mistakes.at(*path).add(problem, on_key=problem.startswith("unknown key"))
        for path, _ in reversed(problems):
            mistakes.excused.append(tuple(map(spelling, (*mistakes.path, *path))))
            typed = _without(typed, path)
        with contextlib.suppress(ValidationError):
            return cls.model_validate(typed)
        mistakes.raise_any()
        raise AssertionError("a failed validation reports a mistake")


class ForeignSettings(Settings):
    """A mapping in another program's file, of which only some keys matter here."""

    model_config = ConfigDict(extra="ignore")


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

"""What a study may say about the properties that `check` tries to break."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field

from dialogsim.configs.plugins import code_like
from dialogsim.domains.settings import Name, Names, Settings, listed, shorthand
from dialogsim.domains.shorthands import between, short_for

MOST_ERRORS = 20
MOST_PROPERTIES = 100
USUAL_ERRORS = 1
USUAL_BUDGET = 100_000  # turns of an exhaustive search
USUAL_SAMPLES = 1_000
BUILT_IN = (
    "no_wrong_transaction",
    "confirms_before_commit",
    "finishes",
    "no_loop",
    "cancel_works",
    "no_asking_again",
)


class PropertySettings(Settings):
    """A built-in property, or one of your own: `always`, `never`, `at_end` or `python`."""

    errors: Annotated[int, between(0, MOST_ERRORS)] = USUAL_ERRORS
    """How many errors in one call it must survive. A number alone stands for this."""
    within: Annotated[int, between(1, 10_000)] | None = None
    """For `finishes`, the turns allowed after the last error. If absent, three for each slot and
    task of the longest call."""
    always: Name | None = None
    """A condition that must hold in every turn."""
    never: Name | None = None
    """A condition that must hold in no turn."""
    at_end: Name | None = None
    """A condition that must hold when the call is over."""
    python: Annotated[Any, code_like("function", "mine.py:polite")] = None
    """A function that judges a call's transcript, as `file.py:name` or `module:name`. It runs
    only with `--trust`."""
    skip: bool = False
    """Whether to leave out a property that the study inherits."""


def _expand_list(typed: Any) -> Any:
    """A list holds names, or mappings of one name each."""
    if not isinstance(items := listed(typed), list):
        return typed
    pairs = [
        pair
        for item in items
        for pair in (item if isinstance(item, dict) else {str(item): {}}).items()
    ]
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice; write each property as `name: {errors: 1}`")
    return dict(pairs)


Property = Annotated[PropertySettings, short_for("errors", PropertySettings | int | None)]
Properties = Annotated[
    dict[Name, Property],
    Field(max_length=MOST_PROPERTIES),
    shorthand(_expand_list, dict[Name, Property] | list[dict[Name, Property]] | Names),
]

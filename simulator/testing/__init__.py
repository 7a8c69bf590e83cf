"""Test a dialogue strategy like code: assertions, scripted calls and Hypothesis strategies."""

from dialogsim.testing.assertions import (
    assert_fixed,
    assert_holds,
    assert_meets_goals,
    check_manager,
    properties_of,
)
from dialogsim.testing.scripts import scripted

__all__ = [
    "assert_fixed",
    "assert_holds",
    "assert_meets_goals",
    "check_manager",
    "properties_of",
    "scripted",
]

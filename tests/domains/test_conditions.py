import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialogsim.domains.condition_parser import Term, Vocabulary, parse_condition
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.values import Values

SLOTS = {
    "from": Values(("Oslo", "from", "1.10"), 3),
    "to": Values(("1.1", "from", "Oslo"), 3),
    "check-in": Values((), 31),
    "a": Values(("5", "1", "3"), 3),
    "b": Values((), 4),
}
VOCABULARY = Vocabulary(
    {name: Term(0, at, values=values) for at, (name, values) in enumerate(SLOTS.items())}
)


class Facts:
    def __init__(self, texts):
        self.indexes = [
            SLOTS[name].index(texts[name]) if name in texts else math.nan for name in SLOTS
        ]

    def fact(self, fact, subject):
        return self.indexes[subject]


def parse(text):
    mistakes = Mistakes(None, "test")
    return parse_condition(text, VOCABULARY, mistakes), list(mistakes.found)


@pytest.mark.parametrize(
    ("text", "values", "holds"),
    [
        ("from != to", {"from": "Oslo", "to": "Oslo"}, False),
        ("from ≠ to", {"from": "Oslo", "to": "1.1"}, True),
        ("from == to", {"from": "1.10", "to": "1.1"}, False),
        ("from == 'from'", {"from": "from"}, True),
        ('"Oslo" == to', {"to": "Oslo"}, True),
        ("to not in ['Oslo', '1.1']", {"to": "from"}, True),
        ("check-in - 1 == 30", {"check-in": "31"}, True),
        ("a == b", {"a": "3", "b": "3"}, True),
        ("b == a", {"a": "1", "b": "2"}, False),
        ("a / (b - 1) > 0", {"a": "1", "b": "1"}, False),
        ("a < 9 or a == b", {}, False),
        ("from != to", {}, True),
        ("a / 200 == 2.5%", {"a": "5"}, True),
        ("NOT a > 1 AND (b > 1) == true", {"a": "1", "b": "2"}, True),
    ],
)
def test_worked_examples(text, values, holds):
    condition, found = parse(text)
    assert not found
    assert condition.holds(Facts(values)) == holds


numbers = st.recursive(
    st.sampled_from(["a", "b", "2", "0.5", "-b"]),
    lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from("+-*"), inner),
    max_leaves=4,
)
comparisons = st.builds(
    "{} {} {}".format,
    numbers,
    st.sampled_from(["<", "<=", "==", "!=", ">", ">=", "< 3 <"]),
    numbers,
)
conditions = st.recursive(
    comparisons,
    lambda inner: (
        st.builds("not ({})".format, inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
    max_leaves=4,
)


@given(conditions)
def test_conditions_mean_what_they_mean_in_python(text):
    condition, found = parse(text)
    assert not found
    for a, b in itertools.product([5, 1, 3], [1, 2, 3, 4]):
        assert condition.holds(Facts({"a": str(a), "b": str(b)})) == eval(text, {"a": a, "b": b})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("form != to", "did you mean 'from'?"),
        ("from == Oslo", "values need quotes"),
        ("from == 'Olso'", "did you mean 'Oslo'?"),
        ("from < to", "not all numbers"),
        ("from = to", "not a condition"),
        ("a", "neither true nor false"),
        ("__import__('os').getpid()", "use only names"),
        ("open('x')", "no function 'open'"),
        ("a > 2 ** 9 ** 9", "use only names"),
        ("not " * 100 + "a > 1", "nested more than"),
        ("a > 1 or " * 200, "longer than the limit"),
    ],
)
def test_mistakes(text, message):
    [mistake] = parse(text)[1]
    assert message in mistake


@given(
    st.lists(
        st.sampled_from([*"ab()[],'\"<=!1.-\\\0 ", "not ", " in ", "from", "1e999", "None"])
    ).map("".join)
)
def test_any_text_is_a_condition_or_a_mistake(text):
    condition, found = parse(text)
    assert bool(found) != bool(condition.text)

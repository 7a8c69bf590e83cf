"""Hypothesis strategies: for settings, as plain data, and for the goals and calls of a study."""

import functools
import itertools
from collections.abc import Mapping
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from dialogsim.checking.call import SteeredCall
from dialogsim.checking.drawing import Drawing
from dialogsim.checking.watching import Trial
from dialogsim.configs.sources import Document, Source
from dialogsim.results.transcript import NamedGoal, Namer, Transcript
from dialogsim.study import Study, load
from dialogsim.testing.drawn_domains import chances, domains, limits, one_of, small_chances, some_of
from dialogsim.testing.drawn_managers import flows, frames, lines

__all__ = ["channels", "dialogues", "domains", "goals", "studies", "users"]

_habits = some_of(
    confused=one_of(0.2, {"go_back": 0.2, "start_over": 0.05}),
    volunteer=chances,
    carry_on=chances,
    combine=chances,
    helped=chances,
    error_scale=one_of(0, 0.5, 4),
    patience=one_of(None, 4),
    gives_up=one_of("hang-up", "operator"),
    hang_up=one_of(0, 0.02),
    operator=one_of(0, 0.02),
)
_minds = st.just({"model": "bigram"}) | some_of(
    reply=one_of("all", "part", "one"),
    attention=limits,
    false_denial=small_chances,
    another=chances,
    relents=chances,
    omits=st.just({"yes_or_no": 0.3}),
    needless=st.just({"yes_or_no": 0.3}),
    recovery=one_of("correct", "go-back", "start-over"),
    out_of_scope=small_chances,
)
_channels = st.fixed_dictionaries(
    {"lost": small_chances, "misunderstood": chances, "substituted": small_chances},
    optional={
        "wrong_value": small_chances,
        "no_as_yes": chances,
        "yes_as_no": small_chances,
        "deleted": small_chances,
        "inserted": chances,
        "keypad": chances,
        "confusable": limits,
        "retry_error": chances,
        "same_wrong_value": chances,
        "nbest": some_of(length=one_of(1, 5, {2: 0.5, 20: 0.5}), truth_on_list=chances),
        "by_count": st.just({2: {"lost": 0.4}}),
        "in": st.just({"anything_else": {"no": {"nothing": 0.3}}}),
    },
)


def users() -> st.SearchStrategy[Document]:
    """Types of caller, each an item for a study's `users`."""
    return st.builds(dict.__or__, _habits, _minds)


def channels() -> st.SearchStrategy[Document]:
    """Settings for a study's `channel`."""
    return _channels


@st.composite
def studies(draw: st.DrawFn) -> Document:
    """Whole valid studies, with a slot frame or a flow, that use every feature."""
    domain = draw(domains())
    callers = draw(st.lists(users(), min_size=1, max_size=3))
    for caller, key in itertools.product(callers, ("omits", "needless")):
        if key in caller:
            caller[key] = caller[key] | {"s0": draw(one_of(0.3, 0.9))}
    noisy_slot = draw(some_of(slots=st.just({"s0": {"wrong_value": 0.5}})))
    strategy = draw(frames(domain) | flows(domain).map(lambda flow: {"flow": flow}))
    return {
        "domain": domain,
        "seed": draw(st.integers(0, 2**63 - 1)),
        "metrics": {"own": "task(t0) and not hung_up and efficiency * turns > 2"},
        "prices": {"turn": 0.1, "hand_over": 3, "wrong_transaction": 7},
        "transitions": "flow" not in strategy,
        "error_scale": draw(one_of({}, {"slots": {"s0": 0.5}, "states": {"t0": 3}})),
        "turn_limit": draw(one_of(3, 25)),
        "users": callers,
        "scenarios": draw(one_of([], [], [{"tasks": ["t0", "t0"]}, {"tasks": ["t0"]}])),
        "channel": draw(channels()) | noisy_slot,
        "manager": strategy | draw(lines(domain)),
    }


def goals(
    study: Source | Study, overrides: Mapping[str, Any] | None = None
) -> st.SearchStrategy[list[NamedGoal]]:
    """What one caller of a study, or of a domain, can want. Every constraint is met."""
    call = SteeredCall(load(study, overrides).only_point())
    namer, dialogue = Namer(call.point.domain), call.dialogue

    @st.composite
    def drawn(draw: st.DrawFn) -> list[NamedGoal]:
        call.steering = _drawing(draw, 0)
        dialogue.demand.draw(dialogue.goals)
        return [namer.goal(goal) for goal in dialogue.goals.all()]

    return drawn()


def dialogues(
    study: Source | Study, overrides: Mapping[str, Any] | None = None, *, errors: int = 2
) -> st.SearchStrategy[Transcript]:
    """Whole calls of a study, with up to so many errors. They shrink toward none."""
    trial = Trial(load(study, overrides).only_point())
    call = trial.call

    @st.composite
    def drawn(draw: st.DrawFn) -> Transcript:
        trial.watch(_drawing(draw, errors))
        if call.error:
            raise call.error
        assume(call.errors <= errors)  # some may be certain
        return trial.transcript()

    return drawn()


def _drawing(draw: st.DrawFn, errors: int) -> Drawing:
    return Drawing(lambda count: draw(_below(count)), errors)


@functools.cache
def _below(count: int) -> st.SearchStrategy[int]:
    return st.integers(0, count - 1)

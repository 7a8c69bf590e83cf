"""What acts say about slots, given the prompt that they answer."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from dialogsim.logs.calls import Call, Turn
from dialogsim.results.transcript import NamedAct

THIS = "this"
"""Stands for the slot under discussion, as in "I don't mind": `inform(this="dontcare")`."""

SLOT_QUESTIONS = ("ask", "confirm", "choose")
WORDLESS = frozenset({"mumble", "silence"})  # which count as no acts


def slot_in_question(
    prompt: Iterable[NamedAct], by: Collection[str] = SLOT_QUESTIONS
) -> str | None:
    """The slot that the prompt last asked for, confirmed explicitly or offered a choice on."""
    return next((act.subject for act in reversed(list(prompt)) if act.kind in by), None)


def resolve_this(
    acts: Sequence[NamedAct], prompt: Iterable[NamedAct], by: Collection[str] = SLOT_QUESTIONS
) -> tuple[NamedAct, ...]:
    """The acts, with the slot in question for `this`. If there is none, `this` stays."""
    if THIS not in [act.subject for act in acts]:
        return tuple(acts)
    slot = slot_in_question(prompt, by) or THIS
    return tuple(
        NamedAct(act.kind, slot, act.value) if act.subject == THIS else act for act in acts
    )


def values_of(acts: Iterable[NamedAct], *kinds: str) -> list[tuple[str, str]]:
    """The slot and the value of each act of these kinds."""
    return [
        (act.subject, act.value)
        for act in acts
        if act.kind in kinds and act.subject and act.subject != THIS and act.value is not None
    ]


def has(acts: Iterable[NamedAct], kind: str) -> bool:
    return kind in [act.kind for act in acts]


def content(acts: Iterable[NamedAct]) -> frozenset[NamedAct]:
    return frozenset([act for act in acts if act.kind not in WORDLESS])


def rank_of_truth(turn: Turn) -> int | None:
    """The position of the first hypothesis with just the acts that were meant, if any has."""
    if turn.hypotheses and turn.hypotheses[0].acts == turn.meant:  # most do, and this is quick
        return 0
    meant = content(turn.meant or ())
    for rank, hypothesis in enumerate(turn.hypotheses):
        if content(hypothesis.acts) == meant:
            return rank
    return None if turn.hypotheses or meant else 0


def stated(
    acts: Sequence[NamedAct], prompt: Sequence[NamedAct], by: Collection[str] = SLOT_QUESTIONS
) -> dict[str, str]:
    """The values that an answer gives, outright or by a yes to their confirmation."""
    agreed = values_of(prompt, "confirm") if has(acts, "yes") else []
    return dict(agreed + values_of(resolve_this(acts, prompt, by), "inform"))


def starts_afresh(prompt: Iterable[NamedAct], answer: Iterable[NamedAct]) -> bool:
    return has(prompt, "done") or has(answer, "start_over")


def goals_of(call: Call) -> list[Mapping[str, str] | None]:
    """The goal after each turn: its label, or else what follows from the acts meant so far."""
    goal: Mapping[str, str] | None = {}
    goals = []
    for turn in call.turns:
        if turn.goal is not None:
            goal = turn.goal
        elif goal is None or turn.meant is None:
            goal = None
        else:
            if starts_afresh(turn.prompt, turn.meant):
                goal = {}
            elif denied := values_of(turn.meant, "deny"):
                goal = dict(pair for pair in goal.items() if pair not in denied)
            goal = {**goal, **stated(turn.meant, turn.prompt)}
        goals.append(goal)
    return goals


def has_goals(call: Call) -> bool:
    """Whether its goal is known after any turn."""
    return any(turn.goal is not None for turn in call.turns) or any(
        turn.meant is not None for turn in call.turns[:1]
    )


def scores_of(turn: Turn) -> list[float]:
    """Of its hypotheses, scaled down if they add up to more than 1."""
    scores = [each.score for each in turn.hypotheses]
    return shares(scores) if sum(scores) > 1 else scores


def scored(turn: Turn) -> list[tuple[tuple[NamedAct, ...], float]]:
    return list(zip([each.acts for each in turn.hypotheses], scores_of(turn), strict=True))


def shares(scores: Sequence[float]) -> list[float]:
    total = sum(scores)
    return [score / total if total else 1 / len(scores) for score in scores]

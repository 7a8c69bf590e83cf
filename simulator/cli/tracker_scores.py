"""A tracker's score, as tables."""

from dialogsim.cli.tables import print_table
from dialogsim.cli.terminal import say
from dialogsim.tracking.accuracy import Accuracy
from dialogsim.tracking.api import TrackerScore
from dialogsim.tracking.curves import Contest

_MECHANISMS = (
    *("ASR re-ranking", "prior re-ranking", "N-best synthesis", "confidence aggregation"),
    "other",
)
_TIMES_SHOWN = 4


def print_score(score: TrackerScore) -> None:
    joint = score.joint
    margin = "" if joint.margin is None else f" ± {joint.margin:.4f}"
    say(
        f"{score.tracker}: joint goal accuracy {joint.accuracy:.4f}{margin}, "
        f"on {joint.turns:,} turns of {score.calls:,} calls"
    )
    print_table(
        [
            "",
            "turns",
            "accuracy",
            "L2",
            "ROC area",
            "calibration error",
            "top hypothesis",
            "McNemar p",
        ],
        [_accuracy(*each) for each in [("joint", joint), *score.slots.items()]],
    )
    print_table(
        ["gain from", *_MECHANISMS],
        [[slot, *map(_gain, each.values())] for slot, each in score.mechanisms.items()],
    )
    say("* p <= 0.05")
    print_table(
        ["KL divergence", "from the model's prior", "from an even prior"],
        [[slot, _number(each.prior), _number(each.even)] for slot, each in score.priors.items()],
    )
    if score.times_requested:
        print_table(
            ["times asked for", *map(str, range(_TIMES_SHOWN)), "more"],
            [[slot, *_histogram(each)] for slot, each in score.times_requested.items()],
        )
    _print_errors(score)
    _print_verifiers(score)


def _print_errors(score: TrackerScore) -> None:
    errors = score.repeated_errors
    say()
    say(
        f"A value is misheard on {_percent(errors.first_try_error)} of first tries, "
        f"and on {_percent(errors.retry_error)} of tries after an error."
    )
    if errors.substituted_twice:
        say(
            f"Of {errors.substituted_twice:,} substituted twice running, "
            f"{_percent(errors.same_wrong_value)} became the same wrong value."
        )
    if errors.confusions:
        rows = [[each.slot, each.said, each.heard, str(each.times)] for each in errors.confusions]
        print_table(["commonest confusions", "said", "heard", "times"], rows[:5])


def _print_verifiers(score: TrackerScore) -> None:
    if confidence := score.confidence:
        say()
        say(
            f"Two-stage confidence scores: log loss {confidence.log_loss:.3f}, against "
            f"{confidence.own_log_loss:.3f}; re-ranking by them gains {_gain(confidence.reranking)}"
        )
    if score.verifiers:
        header = ["verifier", "cases", "ROC area", "own score's", "calibration error"]
        rows = [
            [
                *(name, f"{each.cases:,}"),
                *map(_number, (each.roc.area, each.own_roc.area, each.calibration.error)),
                _percent(each.decisions.wrong_among_accepted),
                _percent(each.decisions.right_among_rejected),
            ]
            for name, each in score.verifiers.items()
        ]
        print_table([*header, "false acceptance", "false rejection"], rows)
        say("As Jung defines them: the wrong among the accepted, and the right among the rejected.")


def _accuracy(name: str, each: Accuracy) -> list[str]:
    figures = each.accuracy, each.l2, each.roc.area, each.calibration.error, each.top_accuracy
    return [name, f"{each.turns:,}", *map(_number, figures), f"{each.against_top.p_value:.2g}"]


def _histogram(shares: list[float]) -> list[str]:
    padded = [*shares, *[0.0] * _TIMES_SHOWN]
    return list(map(_percent, [*padded[:_TIMES_SHOWN], sum(padded[_TIMES_SHOWN:])]))


def _gain(contest: Contest) -> str:
    return f"{contest.gain:+.2%}{' *' * (contest.p_value <= 0.05)}"


def _number(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:.4f}"


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"

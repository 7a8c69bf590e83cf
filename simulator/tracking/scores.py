"""A tracker's score, and its tables."""

from dataclasses import dataclass

from dialogsim.logs.reports import Report, Reported, number
from dialogsim.tracking import diagnosis, verification
from dialogsim.tracking.accuracy import Accuracy
from dialogsim.tracking.curves import Contest

_ACCURACY = ("accuracy", "L2", "ROC area", "calibration error", "top hypothesis", "McNemar p")
_MECHANISMS = ("ASR re-ranking", "prior re-ranking", "N-best synthesis", "confidence aggregation")
_TIMES_SHOWN = 4


@dataclass(frozen=True, repr=False)
class TrackerScore(Reported):
    """`verifiers` is empty and `confidence` is None unless a model was scored."""

    tracker: str
    calls: int
    joint: Accuracy
    slots: dict[str, Accuracy]
    mechanisms: dict[str, dict[str, Contest]]
    priors: dict[str, diagnosis.Divergence]
    times_requested: dict[str, list[float]]
    repeated_errors: diagnosis.RepeatedErrors
    confidence: verification.ConfidenceScore | None
    verifiers: dict[str, verification.VerifierScore]

    def __repr__(self) -> str:
        joint = self.joint
        return (
            f"<TrackerScore: {self.tracker}, {joint.accuracy:.4f} of {joint.turns:,} turns right>"
        )

    def report(self) -> Report:
        joint = self.joint
        margin = "" if joint.margin is None else f" ± {joint.margin:.4f}"
        yield (
            f"{self.tracker}: joint goal accuracy {joint.accuracy:.4f}{margin}, "
            f"on {joint.turns:,} turns of {self.calls:,} calls"
        )
        rows = [_accuracy(*each) for each in [("joint", joint), *self.slots.items()]]
        yield ["", "turns", *_ACCURACY], rows
        rows = [[slot, *map(_gain, each.values())] for slot, each in self.mechanisms.items()]
        yield ["gain from", *_MECHANISMS, "other"], rows
        yield "* p <= 0.05"
        rows = [[slot, *_figures(each.prior, each.even)] for slot, each in self.priors.items()]
        yield ["KL divergence", "from the model's prior", "from an even prior"], rows
        if rows := [[slot, *_histogram(each)] for slot, each in self.times_requested.items()]:
            yield ["times asked for", *map(str, range(_TIMES_SHOWN)), "more"], rows
        yield from _errors(self.repeated_errors)
        if confidence := self.confidence:
            yield ""
            yield (
                f"Two-stage confidence scores: log loss {confidence.log_loss:.3f}, against "
                f"{confidence.own_log_loss:.3f}; "
                f"re-ranking by them gains {_gain(confidence.reranking)}"
            )
        if self.verifiers:
            yield from _verifiers(self.verifiers)


def _errors(errors: diagnosis.RepeatedErrors) -> Report:
    yield ""
    yield (
        f"A value is misheard on {_percent(errors.first_try_error)} of first tries, "
        f"and on {_percent(errors.retry_error)} of tries after an error."
    )
    if errors.substituted_twice:
        yield (
            f"Of {errors.substituted_twice:,} substituted twice running, "
            f"{_percent(errors.same_wrong_value)} became the same wrong value."
        )
    if rows := [[each.slot, each.said, each.heard, str(each.times)] for each in errors.confusions]:
        yield ["commonest confusions", "said", "heard", "times"], rows[:5]


def _verifiers(verifiers: dict[str, verification.VerifierScore]) -> Report:
    header = ["verifier", "cases", "ROC area", "own score's", "calibration error"]
    rows = [
        [
            *(name, f"{each.cases:,}"),
            *_figures(each.roc.area, each.own_roc.area, each.calibration.error),
            _percent(each.decisions.wrong_among_accepted),
            _percent(each.decisions.right_among_rejected),
        ]
        for name, each in verifiers.items()
    ]
    yield [*header, "false acceptance", "false rejection"], rows
    yield "As Jung defines them: the wrong among the accepted, and the right among the rejected."


def _accuracy(name: str, each: Accuracy) -> list[str]:
    figures = each.accuracy, each.l2, each.roc.area, each.calibration.error, each.top_accuracy
    return [name, f"{each.turns:,}", *_figures(*figures), f"{each.against_top.p_value:.2g}"]


def _histogram(shares: list[float]) -> list[str]:
    padded = [*shares, *[0.0] * _TIMES_SHOWN]
    return list(map(_percent, [*padded[:_TIMES_SHOWN], sum(padded[_TIMES_SHOWN:])]))


def _gain(contest: Contest) -> str:
    return f"{contest.gain:+.2%}{' *' * (contest.p_value <= 0.05)}"


def _figures(*figures: float | None) -> list[str]:
    return [number(each, ".4f") for each in figures]


def _percent(share: float | None) -> str:
    return number(share, ".1%")

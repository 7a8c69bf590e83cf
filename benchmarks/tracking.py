"""The figures of docs/tracking.md, from the DSTC2 calls.

python benchmarks/tracking.py dstc2_traindev.tar.gz [--cross-validate]
"""

import argparse
import dataclasses
import re

from dialogsim import NamedAct
from dialogsim.domains.catalogue import DONT_CARE
from dialogsim.logs.calls import Hypothesis, WordHypothesis
from dialogsim.logs.reading import read_logs
from dialogsim.tracking.accuracy import accuracies
from dialogsim.tracking.api import apply_tracker, score_tracker, train_tracker
from dialogsim.tracking.linear import FOLDS, folds_of


def report(name, calls, beliefs):
    joint, _ = accuracies(calls, beliefs)
    print(
        f"{name:<42} accuracy {joint.accuracy:.4f} ± {joint.margin:.3f}  L2 {joint.l2:.3f}  "
        f"calibration error {joint.calibration.error:.3f}",
        flush=True,
    )


def each_turn(calls, change):
    return [dataclasses.replace(call, turns=tuple(map(change, call.turns))) for call in calls]


def without_words(calls):
    return each_turn(calls, lambda turn: dataclasses.replace(turn, word_hypotheses=()))


def with_new_values(calls, known):
    """Each value becomes one that training never saw: in acts, in words and in labels."""
    values = {value for slot, own in known.items() for value in own} - {DONT_CARE}
    longest_first = sorted(map(re.escape, values), key=len, reverse=True)
    spoken = re.compile(rf"\b({'|'.join(longest_first)})(?=(ly)?\b)")

    def new(value):
        if value in (None, DONT_CARE):
            return value
        return " ".join(f"z{word[::-1]}" for word in value.split())

    def acts(own):
        return tuple(NamedAct(act.kind, act.subject, new(act.value)) for act in own)

    def change(turn):
        return dataclasses.replace(
            turn,
            prompt=acts(turn.prompt),
            hypotheses=tuple(Hypothesis(acts(each.acts), each.score) for each in turn.hypotheses),
            word_hypotheses=tuple(
                WordHypothesis(spoken.sub(lambda match: new(match[1]), each.words), each.score)
                for each in turn.word_hypotheses
            ),
            meant=acts(turn.meant),
            goal={slot: new(value) for slot, value in turn.goal.items()},
        )

    return each_turn(calls, change)


def on_dev(train, dev):
    model = train_tracker(train)
    trackers = {rule: rule for rule in ("baseline", "focus", "top")}
    trackers |= {kind: train_tracker(train, kind=kind) for kind in ("williams", "adaptive")}
    for name, tracker in (trackers | {"discriminative": model}).items():
        report(name, dev, apply_tracker(tracker, dev))
    renamed = with_new_values(dev, model.vocabulary.values)
    report("discriminative, every value new", renamed, apply_tracker(model, renamed))
    report("discriminative, no words", dev, apply_tracker(model, without_words(dev)))
    for name, verifier in score_tracker(model, dev).verifiers.items():
        print(f"{name} verifier: {verifier.roc.area:.3f}, own score {verifier.own_roc.area:.3f}")


def cross_validate(calls):
    folded = list(zip(calls, folds_of(calls), strict=True))

    def chosen(wanted):
        return [call for call, fold in folded if wanted(call.system, fold)]

    def held_out(name, splits):
        tested, beliefs = [], []
        for train, test in splits:
            tested += test
            beliefs += apply_tracker(train_tracker(train), test)
        report(name, tested, beliefs)

    def by_callers(held):
        return chosen(lambda _, fold: fold != held), chosen(lambda _, fold: fold == held)

    def by_managers(held, half):
        return (
            chosen(lambda system, fold: system != held and fold % 2 != half),
            chosen(lambda system, fold: system == held and fold % 2 == half),
        )

    report("focus", calls, apply_tracker("focus", calls))
    managers = sorted({call.system for call in calls})
    splits = [by_managers(held, half) for held in managers for half in (0, 1)]
    held_out("other callers and another manager", splits)
    held_out("other callers", map(by_callers, range(FOLDS)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs")
    parser.add_argument("--cross-validate", action="store_true", help="Within train alone.")
    options = parser.parse_args()
    calls = read_logs(options.logs)
    train, dev = ([call for call in calls if call.split == split] for split in ("train", "dev"))
    if options.cross_validate:
        cross_validate(train)
    else:
        on_dev(train, dev)

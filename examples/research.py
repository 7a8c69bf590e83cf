"""Fit a study to logged calls, compare trackers on held-out ones, and draw them with intervals.

    python examples/research.py [TRAINING_LOGS HELD_OUT_LOGS]

With no logs, simulated calls to the bus line stand in. It writes trackers.png.
"""

import sys

import dialogsim
from dialogsim import charts


def study_logs(training, held_out, figure="trackers.png"):
    fitted = dialogsim.fit(training)
    resemblance = dialogsim.compare(fitted.study, held_out, dialogues=2 * len(held_out))
    print("Where the fitted study is off:", *resemblance.off or ["nowhere"], sep="\n  ")

    trackers = {rule: rule for rule in ("top", "baseline", "focus")}
    for kind in ("williams", "discriminative"):
        trackers[kind] = dialogsim.train_tracker(training, kind=kind)
    scores = {name: dialogsim.score_tracker(each, held_out) for name, each in trackers.items()}
    for name, score in scores.items():
        print(f"{name:15} {score.joint.accuracy:.3f} ± {score.joint.margin:.3f}")
    lead = dialogsim.compare_trackers(trackers["discriminative"], "focus", held_out)
    print(f"discriminative minus focus: {lead.mean:+.3f} ± {lead.margin:.3f}")
    charts.tracker_chart(scores).savefig(figure, dpi=150)
    return resemblance, scores


def simulated(calls, seed):
    return list(dialogsim.simulate_logs("bus", {"seed": seed}, dialogues=calls))


if __name__ == "__main__":
    logs = [dialogsim.read_logs(path) for path in sys.argv[1:]]
    study_logs(*logs or (simulated(300, seed=1), simulated(300, seed=2)))

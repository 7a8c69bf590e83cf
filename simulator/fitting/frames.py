"""Whether the logged system is a slot frame, and with which settings."""

from __future__ import annotations

from typing import Any, get_args

from dialogsim.agents.prompt import Ending
from dialogsim.configs.axes import Choice
from dialogsim.configs.managers import Verify
from dialogsim.domains.acts import Kind
from dialogsim.domains.mistakes import InputError
from dialogsim.fitting.corpus import Corpus
from dialogsim.fitting.decisions import ending_of
from dialogsim.fitting.rehearsal import Rehearsal
from dialogsim.fitting.scenes import Script, fill
from dialogsim.study import vary

CALLS_TRIED = 200
AGREEMENT = 0.98  # of the prompts
_SETTINGS: dict[str, tuple[Any, ...]] = {
    "ask": ("all", 1, 2, 3, 4),
    "confirm": ("all", 1, 2, 3, 4, "none"),
    "initiative": ("system", "user"),
    "confirmation": ("explicit", "implicit"),
    "verify": get_args(Verify),
    "offer_within": (1, 0, 2, 3, 5),
    "anything_else": (None, True, False),
}


def fit_frame(corpus: Corpus) -> dict[str, Any] | None:
    """Settings under which the frame, hearing what was heard, gives the logged prompts."""
    tried = corpus.scripts[:CALLS_TRIED]
    if all(script.scenes[0].question.texts == ("welcome",) for script in tried):
        return None

    def agreement(settings: dict[str, Any]) -> tuple[float, float]:
        """On the questions, and on when calls end."""
        try:
            [point] = vary(corpus.plain, [Choice({}, {"manager": settings})])
        except InputError:
            return 0.0, 0.0
        rehearsal = Rehearsal(point, corpus.translator)
        prompts, endings = zip(*(_matches(script, rehearsal) for script in tried), strict=True)
        return sum(prompts) / sum(len(each.scenes) for each in tried), sum(endings) / len(tried)

    best: dict[str, Any] = {}
    score, improved = agreement(best), True
    while improved and score < (1, 1):
        improved = False
        for name, values in _SETTINGS.items():
            for value in values:
                settings = {
                    key: each
                    for key, each in (best | {name: value}).items()
                    if each != _SETTINGS[key][0]
                }
                if settings != best and score < (1, 1) and (own := agreement(settings)) > score:
                    best, score, improved = settings, own, True
    return best if score[0] >= AGREEMENT and score[1] > 0.5 else None


def _matches(script: Script, rehearsal: Rehearsal) -> tuple[int, bool]:
    """The prompts before the first that differs, and whether the call then ends as it did."""
    dialogue = rehearsal.dialogue
    rehearsal.begin(script)
    dialogue.manager.begin()
    for count, scene in enumerate(script.scenes):
        dialogue.manager.prompt(dialogue.prompt)
        said = {
            (act.kind, act.subject) for act in dialogue.prompt.question() if act.kind != Kind.RESULT
        }
        if said != {code.intention for code in scene.asked if code.kind != Kind.RESULT}:
            return count, False
        fill(dialogue.heard, scene.heard)
        dialogue.manager.update(dialogue.prompt, dialogue.hypotheses)
    dialogue.manager.prompt(dialogue.prompt)
    ended = dialogue.prompt.ending != Ending.NOT_YET
    return len(script.scenes), ended == (ending_of(script) is not None)

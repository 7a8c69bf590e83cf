"""The metrics that a study has when it uses confidence: each a ratio of two of a call's counts."""

from typing import NamedTuple

from dialogsim.agents.meter import Count
from dialogsim.configs.schema import StudySettings
from dialogsim.domains.domain import Domain


class Ratio(NamedTuple):
    above: Count
    below: Count
    is_rate: bool = True
    sign: int = 0  # 1 if more is better, and -1 if less is


RECOGNITION = {
    "top_accuracy": Ratio(Count.VALUES_HEARD, Count.VALUES_SAID, sign=1),
    "belief_accuracy": Ratio(Count.VALUES_BELIEVED, Count.VALUES_SAID, sign=1),
    "system_actions": Ratio(Count.SYSTEM_ACTIONS, Count.CALLS, False, -1),
    "total_turns": Ratio(Count.ALL_TURNS, Count.CALLS, False, -1),
}
CLARIFICATION = {
    "rephrases": Ratio(Count.REPHRASES, Count.CALLS, False),
    "rephrase_rate": Ratio(Count.REPHRASES, Count.UTTERANCES),
    "rephrases_warranted": Ratio(Count.WARRANTED_REPHRASES, Count.REPHRASES, sign=1),
    "clarifications": Ratio(Count.CLARIFICATIONS, Count.CALLS, False),
    "clarification_rate": Ratio(Count.CLARIFICATIONS, Count.UTTERANCES),
    "clarifications_warranted": Ratio(Count.WARRANTED_CLARIFICATIONS, Count.CLARIFICATIONS, sign=1),
}
COVERAGE = {
    "not_covered": Ratio(Count.NOT_COVERED, Count.CALLS),
    "told_not_covered": Ratio(Count.TOLD_NOT_COVERED, Count.NOT_COVERED, sign=1),
}
RATIOS = RECOGNITION | CLARIFICATION | COVERAGE


def ratios_of(settings: StudySettings, domain: Domain) -> dict[str, Ratio]:
    uncertain = settings.channel.nbest or settings.manager.weighs_confidence
    return {
        **(RECOGNITION if uncertain else {}),
        **(CLARIFICATION if settings.manager.clarify else {}),
        **(COVERAGE if domain.has_gaps else {}),
    }

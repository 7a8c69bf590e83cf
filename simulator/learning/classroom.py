"""Many calls, each advanced from one of the learner's choices to the next."""

from __future__ import annotations

from dataclasses import asdict, field
from enum import IntEnum

from dialogsim.agents.managers.beliefs import Status
from dialogsim.agents.prompt import Ending
from dialogsim.domains.acts import NONE, Kind
from dialogsim.domains.parts import part
from dialogsim.learning.open_frame import OpenDialogue

SLOT_FEATURES = ("needed", "known", "verified", "confidence", "kept", "agreed")
CALL_FEATURES = ("yes", "no", "offered", "matches", "elapsed")
MOST_MATCHES = 10  # entries; `matches` is a share of this
MOST_COUNTED = 3  # read-backs; `kept` and `agreed` are shares of this

_SLOT_WIDTH, _CALL_WIDTH = len(SLOT_FEATURES), len(CALL_FEATURES)


class Outcome(IntEnum):
    REWARD = 0
    TERMINATED = 1
    TRUNCATED = 2
    SUCCESS = 3
    WRONG_TRANSACTION = 4
    TURNS = 5
    CALL = 6


@part
class Reward:
    """What each turn earns, and what the call earns once it is over."""

    turn: float = -1.0
    success: float = 20.0
    failure: float = 0.0
    wrong_transaction: float = 0.0  # on top of the failure
    hand_over: float = 0.0

    def __repr__(self) -> str:
        return f"Reward({', '.join(f'{name}={each}' for name, each in asdict(self).items())})"


@part
class Pupil:
    dialogue: OpenDialogue
    call: int = 0
    turns_paid: int = 0
    is_over: bool = False  # and the learner has been told


@part
class Classroom:
    reward: Reward
    pupils: list[Pupil] = field(default_factory=list)
    moves: list[int] = field(default_factory=list)  # by pupil, and then by slot
    observations: list[float] = field(default_factory=list)
    outcomes: list[float] = field(default_factory=list)  # by outcome, and then by pupil

    def play(self, first: int, count: int, resetting: bool) -> None:
        """Take a step for so many pupils, or begin the calls from `first` on for them."""
        for position in range(count):
            pupil, reward = self.pupils[position], 0.0
            if resetting or pupil.is_over:
                self.begin(pupil, first + position if resetting else pupil.call + count)
            else:
                self.take_moves(pupil.dialogue, position)
                reward = self.pay(pupil)
            self.observe(pupil.dialogue, position)
            self.report(pupil, position, reward)

    def begin(self, pupil: Pupil, call: int) -> None:
        dialogue, frame = pupil.dialogue, pupil.dialogue.manager.strategy
        pupil.call, pupil.turns_paid, pupil.is_over = call, 0, False
        dialogue.begin(call)
        frame.has_moves = False
        for history in frame.histories:
            history.follow(NONE)
        frame.invite(dialogue.prompt)  # which takes up a task that needs no asking
        self.go_on(dialogue)

    def take_moves(self, dialogue: OpenDialogue, position: int) -> None:
        frame = dialogue.manager.strategy
        for slot in range(len(frame.moves)):
            frame.moves[slot] = self.moves[position * len(frame.moves) + slot]
        frame.has_moves = True
        self.go_on(dialogue)

    def go_on(self, dialogue: OpenDialogue) -> None:
        """Turns that leave the learner no choice, such as a repeat, go by without it."""
        manager = dialogue.manager
        while dialogue.ending == Ending.NOT_YET and (
            manager.strategy.has_moves or not manager.awaits_moves()
        ):
            dialogue.step()

    def pay(self, pupil: Pupil) -> float:
        dialogue, judge, reward = pupil.dialogue, pupil.dialogue.judge, self.reward
        earned = reward.turn * (judge.turns - pupil.turns_paid)
        pupil.turns_paid, pupil.is_over = judge.turns, dialogue.ending != Ending.NOT_YET
        if pupil.is_over:
            earned += reward.success if judge.success else reward.failure
            earned += reward.wrong_transaction * judge.wrong_transaction
            earned += reward.hand_over * (not dialogue.is_contained())
        return earned

    def observe(self, dialogue: OpenDialogue, position: int) -> None:
        form, row = dialogue.manager.form, self.observations
        width = len(form.beliefs) * _SLOT_WIDTH + _CALL_WIDTH
        start, end = position * width, (position + 1) * width
        for at in range(start, end):
            row[at] = 0.0
        form.infer()
        for slot in form.task.slot_indexes:
            belief, history = form.beliefs[slot], dialogue.manager.strategy.histories[slot]
            history.follow(belief.value)
            at, is_known = start + slot * _SLOT_WIDTH, belief.value != NONE
            row[at] = 1.0
            row[at + 1] = 1.0 * is_known
            row[at + 2] = 1.0 * (belief.status == Status.VERIFIED)
            row[at + 3] = min(self.confidence(dialogue, slot), 1.0) * is_known
            row[at + 4] = min(history.kept, MOST_COUNTED) / MOST_COUNTED
            row[at + 5] = min(history.agreed, MOST_COUNTED) / MOST_COUNTED
        row[end - 5] = 1.0 * (form.answer == Kind.YES)
        row[end - 4] = 1.0 * (form.answer == Kind.NO)
        row[end - 3] = 1.0 * (form.task.is_search() and form.desk.entry != NONE)
        row[end - 2] = form.matches(MOST_MATCHES) / MOST_MATCHES
        row[end - 1] = dialogue.judge.turns / dialogue.turn_limit

    def confidence(self, dialogue: OpenDialogue, slot: int) -> float:
        """The tracker's, if the study has one."""
        manager, heard = dialogue.manager, dialogue.hypotheses
        if manager.weighs_confidence:
            return manager.form.confidences[slot]
        history = manager.strategy.histories[slot]
        if heard.top_score() < 1 and manager.form.beliefs[slot].heard_at == manager.form.clock:
            for act in heard.top.all():
                if act.kind == Kind.INFORM and act.subject == slot and act.value == history.value:
                    history.score = heard.confidence_in(act)
        return history.score

    def report(self, pupil: Pupil, position: int, reward: float) -> None:
        judge, outcomes, count = pupil.dialogue.judge, self.outcomes, len(self.pupils)
        cut_off = pupil.dialogue.ending == Ending.TURN_LIMIT
        outcomes[Outcome.REWARD * count + position] = reward
        outcomes[Outcome.TERMINATED * count + position] = 1.0 * (pupil.is_over and not cut_off)
        outcomes[Outcome.TRUNCATED * count + position] = 1.0 * (pupil.is_over and cut_off)
        outcomes[Outcome.SUCCESS * count + position] = 1.0 * (pupil.is_over and judge.success)
        outcomes[Outcome.WRONG_TRANSACTION * count + position] = 1.0 * judge.wrong_transaction
        outcomes[Outcome.TURNS * count + position] = float(judge.turns)
        outcomes[Outcome.CALL * count + position] = float(pupil.call)

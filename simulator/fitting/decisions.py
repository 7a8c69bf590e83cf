"""What the logged system knew in each turn, and what it did next."""

from __future__ import annotations

import bisect
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from dialogsim.agents.managers.flow import Flow
from dialogsim.domains.acts import NONE, Kind
from dialogsim.domains.tables import TaskKind
from dialogsim.fitting.corpus import Corpus
from dialogsim.fitting.facts import Facts, Known
from dialogsim.fitting.scales import Scale, values_heard
from dialogsim.fitting.scenes import UNLISTED, Code, Codes, Scene, Script, fill

GOODBYE, HAND_OVER = "hang_up", "hand_over"
COMMITS = {"carry_out": "carried_out", "check_identity": "identity_checked"}  # and the states after
OUTCOMES = (Kind.DONE, Kind.REJECTED, Kind.IMPOSSIBLE, Kind.UNAVAILABLE)
_LINES_OWN = (Kind.NO_INPUT, Kind.NO_MATCH, Kind.REPHRASE)
_REVEALING = (Kind.ASK, Kind.CONFIRM, Kind.ECHO, Kind.NOT_FOUND)


class Decision(NamedTuple):
    state: str
    mumbled: bool
    facts: Known
    target: str


class Shadow:
    """Keeps a form in step with the logged system's, as far as its prompts reveal that."""

    def __init__(self, corpus: Corpus, scale: Scale | None = None) -> None:
        """With a `scale`, it also knows how sure the system could be of each value."""
        self.scale, self.translator, self.places = scale, corpus.translator, corpus.places
        dialogue = corpus.plain.new_dialogue()
        self.form, self.heard = dialogue.manager.form, dialogue.heard
        self.form.user_initiative = True
        self.flow = Flow(self.form, dialogue.streams.manager, [], 0, 0, [], [])
        self.facts = Facts(self.flow, corpus.domain, with_confidence=bool(scale))
        self.uptake: Counter[tuple[str, bool]] = Counter()  # of values: whether each was overlooked
        self.mentions: Counter[tuple[str, bool]] = Counter()  # of slots that nobody asked about
        self.confidences: dict[bool, list[float]] = {True: [], False: []}  # of values taken or not
        self.detours: dict[str, dict[str, Any]] = {}  # transitions of states that only forget
        self.outcomes: Counter[Kind] = Counter()
        self.future, self.at = Future([]), 0  # of the call in hand

    def decisions(self, script: Script) -> Iterator[Decision]:
        form, scenes = self.form, script.scenes
        form.begin()
        self.future = Future(scenes)
        for at, scene in enumerate(scenes):
            self.at, following = at, scenes[at + 1] if at + 1 < len(scenes) else None
            self.enter(scene)
            news = following.news if following else script.closing
            target = self.places[following.question].name if following else ending_of(script)
            understood = self.take_in(scene, following)
            tasks = scene.question.task, form.task
            command = understood[0].kind
            left_to_the_line = command >= Kind.SILENCE and (
                command != Kind.MUMBLE or any(code.kind in _LINES_OWN for code in news)
            )
            if command in (Kind.CANCEL, Kind.START_OVER):
                form.abandon()
            elif command == Kind.GO_BACK:
                form.undo()
            state, mumbled = self.places[scene.question].name, command == Kind.MUMBLE
            for code in news:
                if code.kind in OUTCOMES:
                    identifies = form.tasks[code.subject].kind == TaskKind.IDENTIFICATION
                    commit = list(COMMITS)[identifies]
                    yield Decision(state, mumbled, self.facts.now(*tasks), commit)
                    self.commit(code)
                    state, mumbled = COMMITS[commit], False
            if target and not left_to_the_line:
                facts = self.facts.now(*tasks)
                yield Decision(state, mumbled, facts, self.by_way_of_forgetting(target, following))

    def by_way_of_forgetting(self, target: str, following: Scene | None) -> str:
        """A system that asks for a value it had has dropped it, and perhaps others."""
        form = self.form
        known = [slot for slot in form.task.slots if form.beliefs[slot.index].value != NONE]
        if not following or all(
            Code(Kind.ASK, slot.index) not in following.asked for slot in known
        ):
            return target
        dropped = [slot for slot in known if self.next_shown(slot.index) == NONE]
        for slot in dropped:
            form.beliefs[slot.index].forget()
        name = "_".join(["forget", *(slot.name for slot in dropped), "and", target])
        self.detours[name] = {"do": [f"forget({slot.name})" for slot in dropped], "to": target}
        return name

    def next_shown(self, slot: int) -> int | None:
        """What the next prompt to reveal the slot shows, unless it has cause to change first."""
        for scene in self.future.about(slot, self.at):
            if (shown := self.revealed(slot, scene)) is not None:
                return shown
            if any(code[:2] == (Kind.INFORM, slot) for code in scene.heard):
                break
        return None

    def enter(self, scene: Scene) -> None:
        form = self.form
        form.outcome = Kind.NOTHING
        if scene.question.task.index != NONE:
            form.start(scene.question.task)
        self.catch_up(scene)
        if any(code.kind == Kind.OFFER for code in scene.asked) and not form.desk.requests.size:
            told = {code.subject for code in scene.asked if code.kind == Kind.RESULT}
            for slot in form.task.slots:
                if not self.looks_for(slot.index):
                    self.mentions[slot.name, slot.index in told] += 1
        for code in scene.asked:
            if code.kind in (Kind.OFFER, Kind.NOT_FOUND):
                form.desk.begin()
                form.desk.entry = 0 if code.kind == Kind.OFFER else NONE

    def catch_up(self, scene: Scene) -> None:
        for slot in self.form.task.slot_indexes:
            value = self.revealed(slot, scene)
            if value is not None and value not in (NONE, self.form.beliefs[slot].value):
                self.form.beliefs[slot].assume(value)

    def revealed(self, slot: int, scene: Scene) -> int | None:
        """The system's value for the slot, NONE if it has none, or None if the prompt is silent."""
        for code in scene.asked:
            # A result that is not looked for only describes the entry.
            if code.subject == slot and (
                code.kind in _REVEALING or (code.kind == Kind.RESULT and self.looks_for(slot))
            ):
                return code.value
        return None

    def looks_for(self, slot: int) -> bool:
        return self.form.desk.catalogue.constrains(slot, self.form.beliefs[slot].value)

    def take_in(self, scene: Scene, following: Scene | None) -> Codes:
        form = self.form
        understood = tuple(code for code in scene.heard if not self.is_overlooked(code))
        understood = understood or (Code(Kind.MUMBLE),)
        self.flow.said = understood[0].kind
        if understood[0].kind > Kind.MUMBLE:
            return understood
        fill(self.heard, understood)
        form.take_in(self.heard)
        if self.scale:
            self.note_confidences(scene, understood, self.scale)
        if following and following.question.task is form.task and not following.news:
            self.catch_up(following)
        form.infer()
        self.flow.said = form.answer if understood[0].kind < Kind.SILENCE else understood[0].kind
        return understood

    def note_confidences(self, scene: Scene, understood: Codes, scale: Scale) -> None:
        for act, score in values_heard(scene.turn):
            if code := self.translator.code(act):
                confidence = scale(score)
                self.confidences[code in understood].append(confidence)
                if code in understood:
                    self.form.beliefs[code.subject].tracked = True
                    self.form.confidences[code.subject] = confidence

    def is_overlooked(self, code: Code) -> bool:
        if code.kind != Kind.INFORM or code.subject not in self.form.task.slot_indexes:
            return False
        old = self.form.beliefs[code.subject].value
        if code.value in (old, UNLISTED):
            return False
        overlooked = self.next_shown(code.subject) == old
        if overlooked and old == NONE:
            # One of several that are dropped together was taken in, and then thrown out.
            overlooked = not any(
                self.form.beliefs[slot].value != NONE and self.next_shown(slot) == NONE
                for slot in self.form.task.slot_indexes
            )
        self.uptake["first" if old == NONE else "change", overlooked] += 1
        return overlooked

    def commit(self, code: Code) -> None:
        form = self.form
        self.outcomes[code.kind] += 1
        form.start(form.tasks[code.subject])
        if code.kind == Kind.DONE:
            form.move_on()
        elif code.kind == Kind.UNAVAILABLE:
            form.abandon()
        elif code.kind == Kind.REJECTED:
            form.forget_all()
        elif (broken := form.broken_constraint()) != NONE:
            for slot in form.task.constraints[broken].slots:
                form.beliefs[slot].forget()
        form.outcome = code.kind


class Future:
    """Finds a call's later turns about a slot, without going through the others."""

    def __init__(self, scenes: list[Scene]) -> None:
        self.scenes = scenes
        self.turns: dict[tuple[int, int], list[int]] = defaultdict(list)  # by stage and subject
        ends = (any(code.kind in OUTCOMES for code in scene.news) for scene in scenes)
        self.stages = list(itertools.accumulate(ends))
        for at, (scene, stage) in enumerate(zip(scenes, self.stages, strict=True)):
            for code in (*scene.asked, *scene.heard):
                self.turns[stage, code.subject].append(at)

    def about(self, slot: int, now: int) -> Iterator[Scene]:
        """Until a task has an outcome."""
        turns = self.turns[self.stages[now], slot]
        return (self.scenes[turns[at]] for at in range(bisect.bisect(turns, now), len(turns)))


def ending_of(script: Script) -> str | None:
    """None if it was the caller who ended the call."""
    kinds = {code.kind for code in script.closing}
    if Kind.HAND_OVER in kinds:
        return HAND_OVER
    heard_bye = not script.call.closing and Code(Kind.BYE) in script.scenes[-1].heard
    return GOODBYE if Kind.GOODBYE in kinds or heard_bye else None

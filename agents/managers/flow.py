"""A finite-state manager (Scheffler and Young 1999, section 2.3.1), written wholly in a study."""

from __future__ import annotations

from enum import IntEnum

from dialogsim.agents.dice import Dice
from dialogsim.agents.managers.beliefs import Status
from dialogsim.agents.managers.form import Form
from dialogsim.agents.prompt import Ending, Prompt, State
from dialogsim.domains.acts import NONE, Act, Acts, Kind
from dialogsim.domains.conditions import Condition
from dialogsim.domains.parts import part
from dialogsim.domains.tables import Task

MOST_COMMITS_IN_A_TURN = 4


class Fact(IntEnum):
    """What a guard can ask."""

    VALUE = 0
    KNOWN = 1
    HEARD = 2
    CHANGED = 3
    ANY_CHANGED = 4
    COMPLETE = 5
    POSSIBLE = 6
    TASK = 7
    BUSY = 8
    SAID = 9
    OUTCOME = 10
    COUNT = 11
    CONFIDENCE = 12
    SAID_IN_SEARCH = 13
    MATCHES = 14
    OFFERED = 15


class Verb(IntEnum):
    COMMIT = 0
    FORGET = 1
    START = 2
    ABANDON = 3
    COUNT = 4
    RESET = 5


@part
class Action:
    verb: Verb
    subject: int


@part
class Transition:
    guard: Condition
    commands: list[Kind]  # those that the guard asks about
    actions: list[Action]
    targets: list[int]
    chances: list[float]


@part
class Node:
    state: State
    task: Task
    question: list[Act]  # empty in a node that only routes
    keypad: bool
    transitions: list[Transition]
    ending: Ending


@part
class Flow:
    form: Form
    dice: Dice
    nodes: list[Node]
    start: int
    home: int
    counters: list[int]
    actions: list[Action]  # of the transition being taken
    at: int = 0
    previous: int = 0  # where go back leads
    said: Kind = Kind.NOTHING  # yes, no or a command, if the last utterance had one
    commits: int = 0

    def begin(self) -> None:
        self.go_to(self.start)
        self.said = Kind.NOTHING
        for position in range(len(self.counters)):
            self.counters[position] = 0

    def go_to(self, node: int) -> None:
        self.at, self.previous = node, NONE
        self.actions = self.actions[:0]

    def prompt(self, prompt: Prompt) -> None:
        """Follow transitions until a state asks something or ends the call."""
        self.commits = skipped = 0
        while True:
            for action in self.actions:
                if prompt.ending == Ending.NOT_YET:
                    self.do(action, prompt)
            self.actions = self.actions[:0]
            node = self.nodes[self.at]
            if prompt.ending == Ending.NOT_YET:
                prompt.ending = node.ending
            if prompt.ending != Ending.NOT_YET:
                return
            if node.task.index != NONE:
                self.form.start(node.task)
            self.form.infer()
            if len(node.question) == 0:
                self.leave(node)
            elif skipped < len(self.nodes) and self.is_needless(node) and self.assume_yes(node):
                skipped += 1
            else:
                self.ask(node, prompt)
                return

    def is_needless(self, node: Node) -> bool:
        """Whether it would only confirm values that were accepted on their confidence."""
        for act in node.question:
            is_check = act.kind == Kind.CONFIRM or act.kind == Kind.ECHO
            if not is_check or self.form.beliefs[act.subject].status != Status.VERIFIED:
                return False
        return True

    def assume_yes(self, node: Node) -> bool:
        self.form.clock += 1
        self.said = Kind.YES
        return self.leave(node)

    def ask(self, node: Node, prompt: Prompt) -> None:
        form = self.form
        prompt.state, prompt.keypad = node.state, node.keypad
        form.introduce(prompt)
        missing = self.lacks_some(node)
        for act in node.question:
            if act.kind == Kind.ASK_TASK or act.kind == Kind.ANYTHING_ELSE:
                prompt.lead.become(act.kind, NONE, NONE)
                prompt.task = form.no_task
            elif act.kind == Kind.WELCOME:
                prompt.lead.become(act.kind, NONE, NONE)
            elif act.kind == Kind.OFFER:
                form.present(prompt)
            elif act.kind == Kind.CONFIRM_TASK:
                prompt.lead.become(act.kind, form.task.index, NONE)
                if not form.is_busy():
                    prompt.ending = Ending.DIALOGUE_FAILURE
            else:
                belief = form.beliefs[act.subject]
                belief.listening = belief.used = True
                if act.kind != Kind.ASK and belief.value != NONE:
                    prompt.checks.add(act.kind, act.subject, belief.value)
                elif act.kind != Kind.ECHO and (belief.value == NONE or not missing):
                    prompt.asks.add(Kind.ASK, act.subject, NONE)

    def lacks_some(self, node: Node) -> bool:
        for act in node.question:
            if act.kind == Kind.ASK and self.form.beliefs[act.subject].value == NONE:
                return True
        return False

    def update(self, prompt: Prompt, heard: Acts) -> bool:
        """Say whether a transition was taken, or a slot gained a value."""
        self.form.take_in(heard)
        self.form.infer()
        self.said = heard.first().kind if heard.first().is_command() else self.form.answer
        self.previous = self.at
        return self.leave(self.nodes[self.at]) or self.form.has_changed()

    def leave(self, node: Node) -> bool:
        for transition in node.transitions:
            if transition.guard.holds(self):
                self.at = transition.targets[self.dice.option(transition.chances)]
                self.actions = transition.actions
                return True
        return False

    def do(self, action: Action, prompt: Prompt) -> None:
        form, verb = self.form, action.verb
        if verb == Verb.COMMIT:
            self.commits += 1
            self.previous = NONE
            if form.is_busy() and self.commits <= MOST_COMMITS_IN_A_TURN:
                form.commit(prompt)
            else:
                prompt.ending = Ending.DIALOGUE_FAILURE
        elif verb == Verb.FORGET and action.subject != NONE:
            form.beliefs[action.subject].forget()
        elif verb == Verb.FORGET:
            form.forget_all()
        elif verb == Verb.START:
            form.start(form.tasks[action.subject])
        elif verb == Verb.ABANDON:
            form.abandon()
        else:
            self.counters[action.subject] = (
                self.counters[action.subject] + 1 if verb == Verb.COUNT else 0
            )

    def fact(self, fact: int, subject: int) -> float:
        if fact == Fact.VALUE:
            return self.form.fact(fact, subject)
        if fact == Fact.CONFIDENCE:
            return self.form.confidence_in(subject)
        if fact == Fact.MATCHES:
            return float(self.form.matches(NONE))
        if fact == Fact.COUNT:
            return float(self.counters[subject])
        return 1.0 if self.is_true(fact, subject) else 0.0

    def is_true(self, fact: int, subject: int) -> bool:
        form = self.form
        if fact == Fact.SAID:
            return self.said == subject
        if fact == Fact.SAID_IN_SEARCH:
            return form.desk.has_heard(subject)
        if fact == Fact.OFFERED:
            return form.task.is_search() and form.desk.entry != NONE
        if fact == Fact.TASK:
            return form.task.index == subject
        if fact == Fact.KNOWN:
            return form.beliefs[subject].value != NONE
        if fact == Fact.HEARD:
            return form.beliefs[subject].heard_at == form.clock
        if fact == Fact.CHANGED:
            return form.beliefs[subject].changed_at == form.clock
        if fact == Fact.OUTCOME:
            return form.outcome == subject
        if fact == Fact.POSSIBLE:
            return form.broken_constraint() == NONE
        if fact == Fact.ANY_CHANGED:
            return form.has_changed()
        return form.is_complete() if fact == Fact.COMPLETE else form.is_busy()

    def handles(self, command: Kind) -> bool:
        """Whether a guard that asks about the command holds."""
        self.said = command
        for transition in self.nodes[self.at].transitions:
            for own in transition.commands:
                if own == command and transition.guard.holds(self):
                    return True
        return False

    def go_back(self) -> None:
        if self.previous != NONE:
            self.form.undo()
            self.go_to(self.previous)

    def restart(self) -> None:
        """Identification cannot be escaped by cancelling it."""
        identifying = self.form.is_identifying()
        self.form.abandon()
        self.go_to(self.start if identifying else self.home)

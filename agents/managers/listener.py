"""From an N-best list to the acts that a manager goes by: belief tracking, and two thresholds."""

from __future__ import annotations

from dialogsim.agents.dice import Dice
from dialogsim.agents.managers.beliefs import EVEN_ODDS, Status
from dialogsim.agents.managers.form import Form
from dialogsim.agents.prompt import Prompt
from dialogsim.agents.trackers.bayesian import BayesianTracker
from dialogsim.agents.trackers.evidence import Evidence
from dialogsim.agents.trackers.top import TopTracker
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.domains.parts import part

Tracker = TopTracker | BayesianTracker


@part
class Listener:
    form: Form
    trackers: list[Tracker]  # by slot
    evidence: Evidence
    reject_below: float
    accept_from: float
    dice: Dice
    overlooks_first: float
    overlooks_change: float
    understood: Acts

    def understand(self, prompt: Prompt, heard: Hypotheses) -> Acts:
        understood, top = self.understood, heard.top
        understood.clear()
        second_task = top.end_of_task()
        for act in top.all()[:second_task]:
            if act.kind != Kind.INFORM and act.kind != Kind.MUMBLE:
                sure_enough = heard.confidence_in(act) >= self.reject_below
                understood.add_if(sure_enough, act.kind, act.subject, act.value)
                if sure_enough and act.kind == Kind.TASK:
                    self.form.start(self.form.tasks[act.subject])
        if understood.size > 0 and understood.first().is_command():
            return understood
        for slot in self.form.task.slot_indexes:
            if self.form.beliefs[slot].listening:
                self.track(slot, prompt, heard)
        if heard.top_score() >= self.reject_below:
            for act in top.all()[second_task:]:
                understood.add_copy(act)
        if understood.size == 0:
            understood.only(Kind.MUMBLE)
        return understood

    def track(self, slot: int, prompt: Prompt, heard: Hypotheses) -> None:
        belief, tracker, evidence = self.form.beliefs[slot], self.trackers[slot], self.evidence
        if not belief.tracked:
            tracker.begin()
            belief.tracked, self.form.confidences[slot] = True, EVEN_ODDS
        checked, others_right = NONE, 1.0
        for check in prompt.checks.all():
            if check.subject == slot:
                checked = check.value
            else:
                others_right *= self.form.confidence_in(check.subject)
        evidence.gather(heard, slot, checked)
        evidence.others_right = others_right
        if not tracker.update(evidence):
            return
        value = tracker.best()
        confidence = 0.0 if value == NONE else tracker.chance_of(value)
        denied = value == checked and evidence.no > evidence.yes and confidence < EVEN_ODDS
        if value == NONE or confidence < self.reject_below or denied:
            if checked != NONE and tracker.chance_of(checked) < EVEN_ODDS:
                belief.forget()
            return
        overlooks = self.overlooks_first if belief.value == NONE else self.overlooks_change
        if value != belief.value and self.dice.happens(overlooks):
            return
        self.form.confidences[slot] = confidence
        is_news = value != checked or evidence.top != NONE or confidence >= self.accept_from
        self.understood.add_if(is_news, Kind.INFORM, slot, value)

    def accept(self, understood: Acts) -> None:
        """What it is sure of needs no confirmation."""
        for act in understood.all()[: understood.end_of_task()]:
            if act.kind == Kind.INFORM and self.form.confidences[act.subject] >= self.accept_from:
                belief = self.form.beliefs[act.subject]
                if belief.value == act.value:
                    belief.status = Status.VERIFIED

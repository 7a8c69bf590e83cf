"""The slot frame of Lin and Lee (2001): ask for what is unknown, and confirm what is known."""

from __future__ import annotations

from enum import IntEnum

from dialogsim.agents.dice import Dice
from dialogsim.agents.managers.beliefs import Status
from dialogsim.agents.managers.form import Form
from dialogsim.agents.portion import NO_LIMIT, Portion
from dialogsim.agents.prompt import Ending, Prompt, State
from dialogsim.domains.acts import NONE, Acts, Kind
from dialogsim.domains.parts import part
from dialogsim.domains.tables import Task


class Verify(IntEnum):
    """Their section V."""

    SLOT_CONSISTENCY = 0
    INDIVIDUAL_SLOT_CONSISTENCY = 1
    YES_DETECTION = 2
    SLOT_AND_LOGIC_CONSISTENCY = 3


@part
class Item:
    slot: int
    check: Kind  # CONFIRM, ECHO, or NOTHING to take it on trust
    stage: int  # in the script


@part
class Plan:
    """How the frame goes through one task."""

    items: list[Item]
    trusted: list[int]  # the slots that are never confirmed
    scripted: bool
    echoes: bool
    confirms_task: bool
    asking: State
    confirming: State
    offering: State


@part
class SlotFrame:
    form: Form
    dice: Dice
    plans: list[Plan]  # by task
    ask: Portion
    confirm: Portion
    verify: Verify
    identifications: list[Task]
    services: list[Task]
    offers_more: bool
    offer_within: int
    ask_task: State
    anything_else: State
    identified: int = 0
    served: bool = False  # a task is over, and the caller has not yet asked for another
    finished: bool = False
    sure_of_task: bool = False

    def begin(self) -> None:
        self.identified = 0
        self.served = self.finished = self.sure_of_task = False

    def prompt(self, prompt: Prompt) -> None:
        while prompt.ending == Ending.NOT_YET:
            if self.form.is_busy():
                if self.ask_about_task(prompt, self.plans[self.form.task.index]):
                    return
                self.commit(prompt)
            elif self.invite(prompt):
                return

    def invite(self, prompt: Prompt) -> bool:
        """Between tasks: begin the next, end the call, or ask. Say whether it asked."""
        if self.identified < len(self.identifications):
            self.form.start(self.identifications[self.identified])
        elif self.finished or (self.served and not self.offers_more):
            prompt.ending = Ending.COMPLETED
        elif not self.served and len(self.services) == 1:
            self.form.start(self.services[0])
        else:
            prompt.lead.become(Kind.ANYTHING_ELSE if self.served else Kind.ASK_TASK, NONE, NONE)
            prompt.state = self.anything_else if self.served else self.ask_task
            prompt.task = self.form.task
            return True
        return False

    def commit(self, prompt: Prompt) -> None:
        identifying = self.form.is_identifying()
        self.form.commit(prompt)
        self.sure_of_task = False
        if not identifying:
            self.served = True
        elif self.form.outcome == Kind.DONE:
            self.identified += 1
        elif self.form.outcome == Kind.UNAVAILABLE:
            # Going on would only try the same back end again.
            prompt.ending = Ending.BACKEND_FAILURE

    def ask_about_task(self, prompt: Prompt, plan: Plan) -> bool:
        """Write the next question, if anything is left to ask."""
        form = self.form
        for slot in plan.trusted:
            if form.beliefs[slot].status == Status.KNOWN:
                form.beliefs[slot].status = Status.VERIFIED
        form.infer()
        self.list_open_slots(prompt, plan)
        if form.task.is_search():
            if form.desk.has_heard(Kind.BYE) or (self.offers_more and self.is_thanked()):
                self.finished = form.desk.has_heard(Kind.BYE)
                form.desk.heard.clear()
                prompt.clear_question()
                return False
            if self.can_offer(prompt):
                prompt.clear_question()
                form.introduce(prompt)
                form.present(prompt)
                prompt.state = plan.offering
                return True
        if not (
            self.ask.keeps_all(prompt.asks.size) and self.confirm.keeps_all(prompt.checks.size)
        ):
            self.shorten(prompt)
        doubts_task = plan.confirms_task and not self.sure_of_task
        if prompt.asks.size == 0 and prompt.checks.size == 0 and not doubts_task:
            return False
        form.introduce(prompt)
        if doubts_task:
            prompt.lead.become(Kind.CONFIRM_TASK, form.task.index, NONE)
        if plan.echoes and prompt.asks.size == 0:
            for act in prompt.checks.all():
                act.kind = Kind.CONFIRM  # with no question to ride on, an echo has to be one
        prompt.state = plan.confirming if prompt.checks.size > 0 or doubts_task else plan.asking
        return True

    def is_thanked(self) -> bool:
        return self.form.desk.entry != NONE and self.form.desk.has_heard(Kind.THANKS)

    def can_offer(self, prompt: Prompt) -> bool:
        """Once nothing is left to confirm, and more questions are not worth asking."""
        if prompt.checks.size > 0:
            return False
        enough = prompt.asks.size == 0 or self.form.desk.entry != NONE
        return enough or self.form.matches(self.offer_within + 1) <= self.offer_within

    def list_open_slots(self, prompt: Prompt, plan: Plan) -> None:
        stage = self.stage_reached(plan) if plan.scripted else NO_LIMIT
        for item in plan.items:
            belief = self.form.beliefs[item.slot]
            if belief.status == Status.VERIFIED:
                belief.listening = False
                continue
            asked = (belief.status == Status.UNKNOWN) & (item.stage <= stage)
            checked = (belief.status == Status.KNOWN) & (item.stage <= stage)
            prompt.asks.add_if(asked, Kind.ASK, item.slot, NONE)
            prompt.checks.add_if(checked, item.check, item.slot, belief.value)
            belief.listening = asked | checked | self.form.user_initiative

    def shorten(self, prompt: Prompt) -> None:
        self.listen_to(prompt, self.form.user_initiative)
        self.ask.trim(prompt.asks, self.dice)
        self.confirm.trim(prompt.checks, self.dice)
        self.listen_to(prompt, True)

    def listen_to(self, prompt: Prompt, listening: bool) -> None:
        for act in prompt.asks.all():
            self.form.beliefs[act.subject].listening = listening
        for act in prompt.checks.all():
            self.form.beliefs[act.subject].listening = listening

    def stage_reached(self, plan: Plan) -> int:
        for item in plan.items:
            status = self.form.beliefs[item.slot].status
            if status == Status.UNKNOWN or (status == Status.KNOWN and item.check == Kind.CONFIRM):
                return item.stage
        return NO_LIMIT

    def update(self, prompt: Prompt, heard: Acts) -> bool:
        """Say whether the utterance was of any use."""
        form, lead = self.form, prompt.lead.kind
        useful = form.take_in(heard)
        if lead == Kind.ANYTHING_ELSE:
            self.finished = form.answer == Kind.NO and not form.is_busy()
            self.served = form.answer != Kind.YES and not form.is_busy()
        elif lead == Kind.CONFIRM_TASK:
            self.sure_of_task = form.answer == Kind.YES
            if form.answer == Kind.NO:
                self.restart()
        elif prompt.checks.size > 0:
            if form.task.index == prompt.task.index:
                self.verify_checks(prompt.checks)
        else:
            return useful
        return useful or form.answer != Kind.NOTHING

    def verify_checks(self, checks: Acts) -> None:
        form, verify = self.form, self.verify
        consistent, explicit = True, False
        for check in checks.all():
            consistent &= form.beliefs[check.subject].value == check.value
            explicit |= check.kind == Kind.CONFIRM
        agreed = form.answer == Kind.YES if explicit else form.answer != Kind.NO
        if verify == Verify.SLOT_CONSISTENCY:
            accepted = consistent
        elif verify == Verify.YES_DETECTION:
            accepted = agreed
        else:
            accepted = consistent and agreed
        individually = verify == Verify.INDIVIDUAL_SLOT_CONSISTENCY
        for check in checks.all():
            belief = form.beliefs[check.subject]
            if accepted or (individually and belief.value == check.value):
                belief.status, belief.value = Status.VERIFIED, check.value

    def handles(self, command: Kind) -> bool:
        return False

    def go_back(self) -> None:
        busy = self.form.is_busy()
        self.form.undo()
        if busy and not self.form.is_busy():
            self.served = False

    def restart(self) -> None:
        self.form.abandon()
        self.served = self.sure_of_task = False

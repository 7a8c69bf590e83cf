"""The manager's open seat: it makes a prompt of whatever acts its occupant says."""

from __future__ import annotations

from dialogsim.agents.managers.frame import Plan, SlotFrame
from dialogsim.agents.prompt import Ending, Prompt, State
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import NONE, Act, Acts, Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.domains.parts import part
from dialogsim.domains.tables import NO_TASK, Task

MOST_TASKS_DONE = 16  # in one prompt


@part
class Seat:
    """It listens in the slot frame's states, so callers and channels treat the two alike."""

    acts: Acts  # the next prompt's, which the occupant writes
    tasks: list[Task]
    services: list[Task]
    plans: list[Plan]  # by task
    ask_task: State
    anything_else: State
    has_searches: bool
    no_task: Task = NO_TASK
    task: Task = NO_TASK  # in hand, as far as what was said shows
    has_question: bool = False  # whether one stands
    remarks: int = 0  # prompts in a row with one
    wants_operator: bool = False

    @staticmethod
    def replacing_the_frame(dialogue: Dialogue, domain: Domain, most: int) -> Seat:
        """It gives the dialogue a prompt with room for `most` acts."""
        frame = dialogue.manager.strategy
        assert isinstance(frame, SlotFrame)
        slots = len(domain.slots)
        prompt = dialogue.prompt
        prompt.checks, prompt.asks = Acts.with_room(slots), Acts.with_room(slots)
        prompt.tells = Acts.with_room(most if domain.searches else 0)
        tasks = list(domain.tasks.values())
        longest = max(len(task.slots) for task in tasks)
        prompt.news = Acts.with_room(most + MOST_TASKS_DONE * longest)
        return Seat(
            Acts.with_room(most),
            tasks,
            frame.services,
            frame.plans,
            frame.ask_task,
            frame.anything_else,
            bool(domain.searches),
        )

    def begin(self) -> None:
        self.task, self.remarks = self.no_task, 0
        self.has_question = self.wants_operator = False

    def prompt(self, prompt: Prompt) -> None:
        self.tell_news(prompt)
        if prompt.ending != Ending.NOT_YET:
            prompt.clear_question()
            return
        if self.asks_something():
            self.put_question(prompt)
        elif not self.has_question:
            # As after "Booked.": callers go on to their next task, or hang up.
            prompt.clear_question()
            prompt.lead.become(Kind.ASK_TASK, NONE, NONE)
        self.has_question = True
        prompt.keypad |= self.acts.has(Kind.KEYPAD, NONE)
        self.listen(prompt)

    def update(self, prompt: Prompt, heard: Hypotheses) -> None:
        self.wants_operator = heard.top.first().kind == Kind.OPERATOR
        for act in heard.top.all():
            if act.kind == Kind.TASK:
                self.task = self.tasks[act.subject]

    def tell_news(self, prompt: Prompt) -> None:
        news, farewell = prompt.news, Kind.NOTHING
        news.clear()
        prompt.guidance = 0
        for position in range(self.acts.size):
            act = self.acts.storage[position]
            kind = act.kind
            if kind == Kind.NO_INPUT or kind == Kind.NO_MATCH or kind == Kind.EXPLAIN:
                prompt.guidance = self.remarks + 1
                news.add(kind, NONE, prompt.guidance)
            elif kind == Kind.GOODBYE or kind == Kind.HAND_OVER:
                farewell = kind
            elif kind == Kind.DONE:
                self.report(self.tasks[act.subject], position, news)
            elif kind == Kind.REPHRASE:
                news.add_if(self.has_question, kind, NONE, NONE)  # or nothing has been said yet
            elif Kind.RESULT < kind < Kind.OFFER and kind != Kind.KEYPAD:
                news.add_copy(act)
            self.has_question &= kind == Kind.RESULT or not Kind.DONE <= kind <= Kind.UNAVAILABLE
        self.remarks = prompt.guidance
        self.close(prompt, farewell)

    def report(self, task: Task, position: int, news: Acts) -> None:
        """The judge expects a result for each of the task's slots, unless it is a search."""
        news.add(Kind.DONE, task.index, NONE)
        for slot in task.slot_indexes[: 0 if task.is_search() else len(task.slots)]:
            value = NONE
            for default in task.defaults:
                value = default.value if default.slot == slot else value
            for act in self.acts.all()[position + 1 :]:
                if act.kind != Kind.RESULT:
                    break
                value = act.value if act.subject == slot else value
            news.add(Kind.RESULT, slot, value)

    def close(self, prompt: Prompt, farewell: Kind) -> None:
        prompt.hands_over = farewell == Kind.HAND_OVER
        prompt.ending = Ending.NOT_YET
        if farewell == Kind.NOTHING:
            return
        prompt.ending = Ending.COMPLETED
        if prompt.hands_over:
            prompt.ending = Ending.OPERATOR if self.wants_operator else Ending.DIALOGUE_FAILURE
        for act in prompt.news.all():
            if act.kind == Kind.UNAVAILABLE:
                prompt.ending = Ending.BACKEND_FAILURE
        prompt.news.add_plain(farewell)

    def asks_something(self) -> bool:
        for position in range(self.acts.size):
            kind = self.acts.storage[position].kind
            if (kind < Kind.DONE and kind != Kind.TOPIC) or self.is_told(position):
                return True
        return False

    def is_told(self, position: int) -> bool:
        """Whether the act is a search's. A result is, unless it follows a done."""
        if self.acts.storage[position].kind != Kind.RESULT:
            return self.acts.storage[position].kind >= Kind.OFFER
        while position > 0 and self.acts.storage[position].kind == Kind.RESULT:
            position -= 1
        return self.has_searches and self.acts.storage[position].kind != Kind.DONE

    def put_question(self, prompt: Prompt) -> None:
        prompt.clear_question()
        for position in range(self.acts.size):
            act = self.acts.storage[position]
            if self.is_told(position):
                prompt.tells.add_copy(act)
            elif act.kind == Kind.ASK:
                self.add_once(act, prompt.asks)
            elif act.kind == Kind.CONFIRM or act.kind == Kind.ECHO:
                self.add_once(act, prompt.checks)
            elif act.kind < Kind.DONE and (
                act.kind != Kind.TOPIC or prompt.lead.kind == Kind.NOTHING
            ):
                prompt.lead.become(act.kind, act.subject, NONE)

    def add_once(self, act: Act, acts: Acts) -> None:
        """Of two acts about one slot, the later counts."""
        for earlier in acts.all():
            if earlier.subject == act.subject:
                earlier.become(act.kind, act.subject, act.value)
                return
        acts.add_copy(act)

    def listen(self, prompt: Prompt) -> None:
        if prompt.lead.kind == Kind.WELCOME and self.task.index == NONE:
            self.task = self.services[0]
            prompt.lead.kind = Kind.WELCOME if len(self.services) == 1 else Kind.ASK_TASK
        lead = prompt.lead.kind
        if lead == Kind.ASK_TASK or lead == Kind.ANYTHING_ELSE:
            self.task = self.no_task
            prompt.state = self.ask_task if lead == Kind.ASK_TASK else self.anything_else
        else:
            named = prompt.lead.subject != NONE
            self.task = self.tasks[prompt.lead.subject] if named else self.likeliest_task(prompt)
            plan = self.plans[self.task.index]
            confirming = prompt.checks.size > 0 or lead == Kind.CONFIRM_TASK
            offering = prompt.tells.size > 0 and prompt.asks.size == 0
            prompt.state = (
                plan.confirming if confirming else plan.offering if offering else plan.asking
            )
        prompt.task = self.task

    def likeliest_task(self, prompt: Prompt) -> Task:
        """The one that has most of the question's slots. The task in hand wins a tie."""
        best = self.tasks[max(self.task.index, 0)]
        if len(self.tasks) > 1:
            most = self.slots_in_common(best, prompt)
            for task in self.tasks:
                count = self.slots_in_common(task, prompt)
                if count > most:
                    best, most = task, count
        return best

    def slots_in_common(self, task: Task, prompt: Prompt) -> int:
        count = 1 if task.is_search() and prompt.tells.size > 0 else 0
        for slot in task.slot_indexes:
            count += prompt.asks.has(Kind.ASK, slot)
            for check in prompt.checks.all():
                count += check.subject == slot
        return count

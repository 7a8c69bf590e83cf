"""The built-in properties."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from dialogsim.agents.prompt import Ending
from dialogsim.checking.exchanges import Exchange, Intentions, subjects
from dialogsim.checking.rule import Broken, Rule
from dialogsim.domains.acts import NONE, Act, Kind
from dialogsim.domains.tables import Task, TaskKind

TURNS_FOR_EACH = 3  # slot and task, unless `within` is given
TIMES_TO_LOOP = 3

_CHECKS = (Kind.CONFIRM, Kind.ECHO)
_NEW_TASK = (
    *(Kind.DONE, Kind.REJECTED, Kind.IMPOSSIBLE, Kind.UNAVAILABLE),
    *(Kind.ASK_TASK, Kind.ANYTHING_ELSE, Kind.NOT_FOUND),
)
_NO_SLOTS: frozenset[int] = frozenset()


class NoWrongTransaction(Rule):
    meaning = "no transaction is carried out that the caller does not want"

    def watch(self, exchange: Exchange) -> str | None:
        wrong = self.dialogue.judge.wrong_transaction
        return "a transaction is carried out that the caller does not want" if wrong else None


class ConfirmsBeforeCommit(Rule):
    """It goes by what the manager heard. `held` has the confirmed value of each slot, and then the
    confirmed task."""

    meaning = "every value of a transaction is read back and accepted first"

    def prepare(self) -> None:
        self.tasks = list(self.domain.tasks.values())
        self.nothing = [NONE] * (len(self.domain.slots) + 1)
        self.call.listeners.append(self.hear)

    def keep(self, confirmed: list[int]) -> None:
        self.held = () if confirmed == self.nothing else tuple(confirmed)

    def watch(self, exchange: Exchange) -> str | None:
        if not exchange.news:
            return None
        confirmed, fault = list(self.held or self.nothing), None
        news = self.dialogue.prompt.news.all()
        for position, act in enumerate(news):
            if act.kind == Kind.DONE:
                task = self.tasks[act.subject]
                results = news[position + 1 :][: len(task.slots)]
                fault = fault or self.unconfirmed(task, results, confirmed)
                for slot in (*task.slot_indexes, -1):
                    confirmed[slot] = NONE
        self.keep(confirmed)
        return fault

    def unconfirmed(self, task: Task, results: list[Act], confirmed: list[int]) -> str | None:
        if task.kind != TaskKind.TRANSACTION:
            return None
        if not task.slots and len(self.domain.services) > 1 and confirmed[-1] != task.index:
            return f"{task.name} is carried out unconfirmed"
        values = {result.subject: result.value for result in results}
        sure = {slot for slot, value in values.items() if confirmed[slot] == value}
        sure |= {each.slot for each in task.defaults if values[each.slot] == each.value}
        for link in task.dependencies:
            if link.source in sure and link.value_for(values[link.source]) == values[link.target]:
                sure.add(link.target)
        doubtful = self.slot_names(values.keys() - sure)
        return f"{task.name} is carried out with {doubtful} unconfirmed" if doubtful else None

    def hear(self) -> None:
        """Correcting some of the values accepts the others, and so does going on after an echo."""
        prompt, heard = self.dialogue.prompt, self.dialogue.heard
        if heard.first().is_command() or not (
            prompt.checks.size or prompt.lead.kind == Kind.CONFIRM_TASK
        ):
            return
        confirmed = list(self.held or self.nothing)
        yes, no = heard.has(Kind.YES, NONE), heard.has(Kind.NO, NONE)
        if prompt.lead.kind == Kind.CONFIRM_TASK:
            confirmed[-1] = prompt.lead.subject if yes else NONE
        checks = [(check, heard.value_of(check.subject)) for check in prompt.checks.all()]
        corrects = any(given not in (NONE, check.value) for check, given in checks)
        for check, given in checks:
            if given not in (NONE, check.value) or (no and not corrects):
                confirmed[check.subject] = NONE
            elif yes or corrects or given != NONE or check.kind == Kind.ECHO:
                confirmed[check.subject] = check.value
        self.keep(confirmed)


class Finishes(Rule):
    """Its memory is the turns since the last error."""

    first_memory = 0

    def prepare(self) -> None:
        demand = self.dialogue.demand
        longest = max(
            len(task.slots) + len(task.search.details.slots) + 1 for task in demand.wanted_tasks()
        )
        identifying = sum(len(task.slots) + 1 for task in self.domain.identifications)
        usual = TURNS_FOR_EACH * (identifying + longest * demand.most_services())
        self.within = self.claim.settings.within or usual
        most_turns = (self.errors + 1) * (self.within + 1)
        self.minds_the_limit = most_turns > self.call.point.settings.turn_limit
        self.meaning = f"a cooperative caller finishes within {self.within} turns of the last error"

    def follow(self, memory: int, exchange: Exchange) -> Iterable[Hashable]:
        if exchange.is_excused:
            return ()
        if exchange.ending == Ending.TURN_LIMIT:
            raise Broken("the call reaches the turn limit")
        if exchange.ending == Ending.BOT_FAILURE:
            raise Broken("the bot fails to answer")
        if exchange.ending != Ending.NOT_YET:
            # A call that an error itself ends, as when yes is heard as no, has not got stuck.
            if exchange.wants_more and not exchange.errors:
                raise Broken("the call ends before the caller has what it wants")
            return ()
        turns = 0 if exchange.errors or not exchange.said else memory + 1
        if turns == self.within:
            raise Broken(f"the call is not over after {self.within} turns without an error")
        return (turns,)


class NoLoop(Rule):
    """Its memory is one exchange that may be the start of a loop, and how often that has come."""

    meaning = "without errors, no question gets the same answer three times and leads nowhere"

    def follow(
        self, memory: tuple[Intentions, int] | None, exchange: Exchange
    ) -> Iterable[Hashable]:
        if exchange.is_excused:
            return ()
        if exchange.errors or exchange.progress or not exchange.said:
            return () if memory else (None,)
        now = exchange.asked + exchange.said
        if memory is None:
            return None, (now, 1)
        first, times = memory
        if first == now and times + 1 == TIMES_TO_LOOP:
            raise Broken("the same question gets the same answer a third time, without progress")
        return ((first, times + (first == now)),)


class _Cancelling(NamedTuple):
    given: frozenset[int] = _NO_SLOTS
    taken_back: frozenset[int] = _NO_SLOTS
    was_forced: bool = False


class CancelWorks(Rule):
    """The caller cancels when it has reason to, and also once in any turn."""

    meaning = "cancel, in any turn, drops the task and its values"
    first_memory = _Cancelling()
    tries_cancelling = True

    def prepare(self) -> None:
        tasks, policies = self.domain.tasks.values(), self.call.point.settings.manager.slots
        self.services = {task.index for task in self.domain.services}
        self.slots = {slot for task in self.domain.services for slot in task.slot_indexes}
        # A manager may know these without being told.
        self.assumed = {default.slot for task in tasks for default in task.defaults}
        self.assumed |= {link.target for task in tasks for link in task.dependencies}
        for name, policy in policies.items():
            if policy.default is not None or policy.profile is not None:
                self.assumed.add(self.domain.slots[name].index)

    def follow(self, memory: _Cancelling, exchange: Exchange) -> Iterable[Hashable]:
        if exchange.forced_cancel and memory.was_forced:
            return ()
        taken_back = memory.taken_back - subjects(exchange.said + exchange.heard, Kind.INFORM)
        given = memory.given | (subjects(exchange.heard, Kind.INFORM) & self.slots) - self.assumed
        if exchange.heard == ((Kind.CANCEL, NONE),) and not exchange.errors:
            self.check_dropped(exchange)
            given, taken_back = _NO_SLOTS, taken_back | given
        carried_out = subjects(exchange.news, Kind.RESULT)
        if kept := taken_back & (carried_out | subjects(exchange.question, *_CHECKS)):
            raise Broken(f"what was heard for {self.slot_names(kept)} is still used after cancel")
        was_forced = memory.was_forced or exchange.forced_cancel
        return (_Cancelling(given - carried_out, taken_back, was_forced),)

    def check_dropped(self, exchange: Exchange) -> None:
        if subjects(exchange.news, Kind.DONE) & self.services:
            raise Broken("a task is carried out after cancel")
        goes_on = subjects(exchange.question, Kind.ASK, *_CHECKS) & self.slots or subjects(
            exchange.question, Kind.TOPIC, Kind.CONFIRM_TASK, Kind.WELCOME, Kind.OFFER
        )
        if goes_on and len(self.services) > 1:
            raise Broken("the task goes on after cancel")


class NoAskingAgain(Rule):
    """Its memory is the verified slots, and whether the task in hand has met an error."""

    meaning = "a value that the caller has confirmed is not asked for again"
    first_memory = _NO_SLOTS, False

    def prepare(self) -> None:
        tasks = self.domain.tasks.values()
        # After an error, these can turn out to clash with another slot.
        self.bound = {slot for task in tasks for each in task.constraints for slot in each.slots}
        self.bound |= {link.target for task in tasks for link in task.dependencies}

    def follow(self, memory: tuple[frozenset[int], bool], exchange: Exchange) -> Iterable[Hashable]:
        (verified, erred), heard = memory, exchange.heard
        checked, told = subjects(exchange.asked, *_CHECKS), subjects(heard, Kind.INFORM)
        if subjects(heard, Kind.CANCEL, Kind.GO_BACK, Kind.START_OVER, Kind.TASK):
            verified = _NO_SLOTS
        elif subjects(heard, Kind.NO):
            verified = verified - checked if checked else _NO_SLOTS
        elif subjects(heard, Kind.YES) and not exchange.errors and not checked & told:
            verified |= subjects(exchange.asked, Kind.CONFIRM)
        erred = bool(self.bound and (erred or exchange.errors))
        verified -= told | (self.bound if erred else _NO_SLOTS)
        if subjects(exchange.news + exchange.question, *_NEW_TASK):
            return (self.first_memory,)
        if again := verified & subjects(exchange.question, Kind.ASK):
            raise Broken(f"{self.slot_names(again)} is asked for again after it was confirmed")
        return ((verified, erred),)


RULES = {
    "no_wrong_transaction": NoWrongTransaction,
    "confirms_before_commit": ConfirmsBeforeCommit,
    "finishes": Finishes,
    "no_loop": NoLoop,
    "cancel_works": CancelWorks,
    "no_asking_again": NoAskingAgain,
}

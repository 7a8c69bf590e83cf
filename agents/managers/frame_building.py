"""From a manager's settings to a slot frame."""

from dialogsim.agents.demand import Demand
from dialogsim.agents.dice import Dice
from dialogsim.agents.managers.expressible import needs_of_search, require, require_tasks
from dialogsim.agents.managers.form import Form
from dialogsim.agents.managers.frame import Item, Plan, SlotFrame, Verify
from dialogsim.agents.portion import Portion
from dialogsim.agents.prompt import State
from dialogsim.configs.managers import ManagerSettings, SlotPolicySettings
from dialogsim.domains.acts import Kind
from dialogsim.domains.derived import ANYTHING_ELSE, ASK_TASK
from dialogsim.domains.domain import Domain
from dialogsim.domains.intentions import NO, YES, Intention
from dialogsim.domains.mistakes import Mistakes, spelling
from dialogsim.domains.tables import NO_TASK, Slot, Task, TaskKind

_CHECKS = {"explicit": Kind.CONFIRM, "implicit": Kind.ECHO, "none": Kind.NOTHING}


class FrameBuilder:
    def __init__(self, settings: ManagerSettings, domain: Domain, form: Form, mistakes: Mistakes):
        self.settings, self.domain, self.form = settings, domain, form
        self.states: list[State] = []
        if settings.order and settings.script:
            mistakes.at("order").add("`script` gives an order too; keep one of the two")
        first = mistakes.at("order").look_up_all(settings.order, domain.slots, "slot")
        self.stages: dict[Slot, int] = {}
        for stage, names in enumerate(settings.script):
            for slot in mistakes.at("script", stage).look_up_all(names, domain.slots, "slot"):
                if self.stages.setdefault(slot, stage) != stage:
                    mistakes.at("script", stage).add(f"{slot.name} is in an earlier step too")
        self.ranks = {slot: rank for rank, slot in enumerate(first or self.stages)}

    def build(self, demand: Demand, dice: Dice) -> SlotFrame:
        settings, domain = self.settings, self.domain
        several = len(domain.services) > 1
        offers_more = settings.anything_else
        if offers_more is None:
            offers_more = several or demand.most_services() > 1
        ask_task, anything_else = self.state(ASK_TASK), self.state(ANYTHING_ELSE)
        written = domain.mistakes.at("syntaxes")
        if several:
            require_tasks([ask_task.syntax], demand, written.at(ASK_TASK))
        if offers_more:
            require(anything_else.syntax, NO_TASK, [YES, NO], domain, written.at(ANYTHING_ELSE))
        return SlotFrame(
            form=self.form,
            dice=dice,
            plans=[self.plan(task, written.at(task.name)) for task in domain.tasks.values()],
            ask=Portion.named(settings.ask),
            confirm=Portion.named(settings.confirm),
            verify=Verify[spelling(settings.verify).upper()],
            identifications=domain.identifications,
            services=domain.services,
            offers_more=offers_more,
            offer_within=settings.offer_within,
            ask_task=ask_task,
            anything_else=anything_else,
        )

    def plan(self, task: Task, mistakes: Mistakes) -> Plan:
        slots = sorted(task.slots, key=lambda slot: self.ranks.get(slot, len(self.ranks)))
        last = len(self.settings.script)
        items = [
            Item(slot.index, self.check(task, slot), self.stages.get(slot, last)) for slot in slots
        ]
        # With no slot to confirm, a misheard task would be carried out unannounced.
        confirms_task = (
            not slots
            and task.kind == TaskKind.TRANSACTION
            and len(self.domain.services) > 1
            and self.usual_confirmation() != "none"
        )
        asking = self.state(task.name)
        needed = [Intention(Kind.INFORM, slot.index) for slot in slots] + needs_of_search(task)
        if confirms_task or any(item.check != Kind.NOTHING for item in items):
            needed += [YES, NO]
        require(asking.syntax, task, needed, self.domain, mistakes)
        trusted = [item.slot for item in items if item.check == Kind.NOTHING]
        echoes = any(item.check == Kind.ECHO for item in items)
        confirming = self.state(task.name, f"confirm_{task.name}")
        offering = self.state(task.name, f"offer_{task.name}") if task.is_search() else asking
        return Plan(items, trusted, bool(last), echoes, confirms_task, asking, confirming, offering)

    def usual_confirmation(self) -> str:
        return "none" if self.settings.confirm == "none" else self.settings.confirmation

    def check(self, task: Task, slot: Slot) -> Kind:
        own = self.settings.slots.get(slot.name, SlotPolicySettings()).confirmation
        checked_anyway = task.kind == TaskKind.IDENTIFICATION
        return _CHECKS[own or ("none" if checked_anyway else self.usual_confirmation())]

    def state(self, syntax: str, name: str | None = None) -> State:
        self.states.append(State(name or syntax, len(self.states), self.domain.syntaxes[syntax]))
        return self.states[-1]

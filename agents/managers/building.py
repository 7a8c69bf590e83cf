"""From a manager's settings to a manager."""

from dialogsim.agents.demand import Demand
from dialogsim.agents.dice import Dice
from dialogsim.agents.goals import Goals
from dialogsim.agents.managers.aids_building import build_clarifier, build_listener
from dialogsim.agents.managers.backend import Backend
from dialogsim.agents.managers.beliefs import Belief
from dialogsim.agents.managers.desk import Desk
from dialogsim.agents.managers.flow import MOST_COMMITS_IN_A_TURN, Flow
from dialogsim.agents.managers.flow_building import FlowBuilder
from dialogsim.agents.managers.form import Default, Form
from dialogsim.agents.managers.frame import SlotFrame
from dialogsim.agents.managers.frame_building import FrameBuilder
from dialogsim.agents.managers.manager import Manager
from dialogsim.agents.portion import NO_LIMIT
from dialogsim.agents.prompt import Prompt, State
from dialogsim.configs.managers import FRAME_ONLY, ManagerSettings
from dialogsim.domains.acts import NONE, Act, Acts, Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.mistakes import Mistakes, spelling


def build_manager(
    settings: ManagerSettings,
    domain: Domain,
    demand: Demand,
    goals: Goals,
    dice: Dice,
    mistakes: Mistakes,
) -> tuple[Manager, list[State]]:
    """The manager, and the states in which it listens."""
    form = _build_form(settings, domain, goals, dice, mistakes)
    strategy: SlotFrame | Flow
    if settings.flow:
        unused = [mistakes.at(key) for key in settings.changed(FRAME_ONLY)]
        for name, policy in settings.slots.items():
            unused += [mistakes.at("slots", name, key) for key in policy.changed(["confirmation"])]
        for place in unused:
            place.add("is a setting of the slot frame, and this manager is a flow; remove it")
        flow = FlowBuilder(settings.flow, domain, form, mistakes.at("flow"))
        strategy, states = flow.build(demand, dice), flow.states
    else:
        frame = FrameBuilder(settings, domain, form, mistakes)
        strategy, states = frame.build(demand, dice), frame.states
    obeyed = {*map(spelling, settings.commands), *(["operator"] if settings.operator else [])}
    manager = Manager(
        strategy=strategy,
        form=form,
        listener=build_listener(settings, domain, form, dice, mistakes),
        clarifier=build_clarifier(
            settings, domain, form, new_prompt(domain, states[0]), states, mistakes
        ),
        weighs_confidence=settings.weighs_confidence,
        slots=list(domain.slots.values()) if domain.has_gaps else [],
        obeys=[kind.name.lower() in obeyed for kind in Kind],
        keypad_after=settings.keypad_after or NO_LIMIT,
        give_up_after=settings.give_up_after or NO_LIMIT,
        has_operator=settings.operator,
    )
    return manager, states


def new_prompt(domain: Domain, state: State) -> Prompt:
    """A prompt with room for all that either strategy can say in one turn."""
    slots = max(len(task.slots) for task in domain.tasks.values())
    identifying = sum(len(task.slots) + 1 for task in domain.identifications)
    news = Acts.with_room(identifying + MOST_COMMITS_IN_A_TURN * (slots + 1) + 2)
    tells = _search_acts(domain)
    return Prompt(news, Act(), Acts.with_room(slots), Acts.with_room(slots), tells, state)


def _search_acts(domain: Domain) -> Acts:
    return Acts.with_room(domain.longest_utterance if domain.searches else 0)


def _build_form(
    settings: ManagerSettings, domain: Domain, goals: Goals, dice: Dice, mistakes: Mistakes
) -> Form:
    beliefs = [Belief() for _ in domain.slots]
    slots = list(domain.slots.values())
    own: dict[int, Default] = {}
    for name, policy in settings.slots.items():
        here = mistakes.at("slots", name)
        if not (slot := here.look_up(name, domain.slots, "slot")):
            continue
        if policy.default is not None and policy.profile is not None:
            here.add("has both `default` and `profile`; keep one")
        if policy.default is not None:
            value = slot.values.look_up(policy.default, name, here.at("default"))
            own[slot.index] = Default(slot, value, 0.0)
        elif policy.profile is not None:
            own[slot.index] = Default(slot, NONE, policy.profile)
    defaults = []
    for task in domain.tasks.values():
        assumed = {each.slot: Default(slots[each.slot], each.value, 0.0) for each in task.defaults}
        assumed |= {slot.index: own[slot.index] for slot in task.slots if slot.index in own}
        defaults.append(list(assumed.values()))
    backend = settings.backend
    mentions = [
        settings.slots[name].mention if name in settings.slots else 0.0 for name in domain.slots
    ]
    return Form(
        beliefs=beliefs,
        confidences=[1.0] * len(slots),
        tasks=list(domain.tasks.values()),
        defaults=defaults,
        backend=Backend(
            dice, goals, backend.failure ** (backend.retries + 1), backend.then == "end"
        ),
        desk=Desk(
            domain.catalogue,
            dice,
            mentions,
            _search_acts(domain),
            _search_acts(domain),
            _search_acts(domain),
        ),
        user_initiative=settings.initiative == "user" or settings.flow is not None,
        uses_dependencies=settings.dependencies,
        announces_task=settings.announce and len(domain.services) > 1,
    )

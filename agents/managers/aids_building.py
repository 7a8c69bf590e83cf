"""From a manager's settings to its listener and its clarification expert."""

from dialogsim.agents.dice import Dice
from dialogsim.agents.managers.clarifier import Clarifier
from dialogsim.agents.managers.expressible import require
from dialogsim.agents.managers.form import Form
from dialogsim.agents.managers.listener import Listener, Tracker
from dialogsim.agents.prompt import Prompt, State
from dialogsim.agents.trackers.bayesian import Assumptions, BayesianTracker, Prior
from dialogsim.agents.trackers.evidence import Evidence
from dialogsim.agents.trackers.priors import domain_prior, written_prior
from dialogsim.agents.trackers.top import TopTracker
from dialogsim.configs.confidence import MOST_HYPOTHESES, ClarifySettings, TrackerSettings
from dialogsim.configs.managers import ManagerSettings, SlotPolicySettings
from dialogsim.domains.acts import Acts, Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.intentions import Intention
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.tables import Slot

_NEVER = 2.0


def build_listener(
    settings: ManagerSettings, domain: Domain, form: Form, dice: Dice, mistakes: Mistakes
) -> Listener:
    thresholds = settings.thresholds
    accept = _NEVER if thresholds.accept is None else thresholds.accept
    if thresholds.reject > accept:
        mistakes.at("thresholds", "reject").add(f"is above `accept`, {accept:g}; swap the two")
    in_use = settings.weighs_confidence
    return Listener(
        form=form,
        trackers=_trackers(settings.tracker, domain, mistakes.at("tracker")) if in_use else [],
        evidence=Evidence.with_room(MOST_HYPOTHESES * in_use),
        reject_below=thresholds.reject,
        accept_from=accept,
        dice=dice,
        overlooks_first=settings.overlooks.first,
        overlooks_change=settings.overlooks.change,
        understood=Acts.with_room(domain.longest_utterance * in_use),
    )


def _trackers(settings: TrackerSettings, domain: Domain, mistakes: Mistakes) -> list[Tracker]:
    unused = {
        "top": ["priors", "truthful", "changes", "repeats"],
        "williams": ["changes", "repeats"],
    }
    for key in settings.changed(unused.get(settings.kind, [])):
        mistakes.at(key).add(f"the {settings.kind} tracker does not use this; remove it")
    if settings.kind == "top":
        return [TopTracker() for _ in domain.slots]
    assumptions = Assumptions(settings.truthful)
    if settings.kind == "adaptive":
        assumptions = Assumptions(settings.truthful, settings.changes, settings.repeats)
    written = settings.priors if isinstance(settings.priors, dict) else {}
    for name in written:
        mistakes.at("priors", name).look_up(name, domain.slots, "slot")

    def prior(slot: Slot) -> Prior:
        if slot.name in written:
            return written_prior(slot, written[slot.name], mistakes.at("priors", slot.name))
        return Prior.of(slot.size, []) if settings.priors == "even" else domain_prior(slot, domain)

    return [BayesianTracker.of(prior(slot), assumptions) for slot in domain.slots.values()]


def build_clarifier(
    settings: ManagerSettings,
    domain: Domain,
    form: Form,
    spare: Prompt,
    states: list[State],
    mistakes: Mistakes,
) -> Clarifier:
    """It adds its own states to the strategy's."""
    clarify = settings.clarify or ClarifySettings(utterance=0, slot=0)
    first = len(states)
    for task in domain.tasks.values() if clarify.slot else []:
        syntax = domain.syntaxes[task.name]
        needed = [Intention(Kind.INFORM, slot.index) for slot in task.slots]
        require(syntax, task, needed, domain, mistakes.at("clarify"))
        states.append(State(f"clarify_{task.name}", len(states), syntax))
    sources = {link.source for task in domain.tasks.values() for link in task.dependencies}
    priorities = []
    for name, slot in domain.slots.items() if clarify.slot else []:
        own = settings.slots.get(name, SlotPolicySettings()).priority
        priorities.append((1.0 if slot.index in sources else 0.5) if own is None else own)
    room = domain.longest_utterance * settings.weighs_confidence
    return Clarifier(
        form=form,
        rephrase_below=clarify.utterance,
        clarify_below=clarify.slot,
        tries=clarify.tries,
        priorities=priorities,
        states=states[first:],
        held=Acts.with_room(room),
        held_prompt=spare,
        doubts=Acts.with_room(room),
        confidences=[1.0] * len(domain.slots),
    )

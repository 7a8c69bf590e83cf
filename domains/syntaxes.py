"""From written and derived choice points to checked networks."""

import graphlib
from collections.abc import Iterable

from dialogsim.domains import derived
from dialogsim.domains.acts import NONE, SEARCH_KINDS, Act, Kind
from dialogsim.domains.chances import complete
from dialogsim.domains.intentions import NO, NOTHING, YES, Intention, Intentions
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.networks import ChoicePoint, Option, Syntax
from dialogsim.domains.schema import DomainSettings, OptionSettings
from dialogsim.domains.tables import Task

OPTION_KINDS = (Kind.INFORM, Kind.TASK, Kind.ALSO, Kind.YES, Kind.NO, *SEARCH_KINDS, Kind.NOTHING)
MOST_NESTING = 50


class NetworkBuilder:
    """Builds each choice point after those that follow it, so that what they can say is known."""

    def __init__(
        self, settings: DomainSettings, intentions: Intentions, mistakes: Mistakes
    ) -> None:
        self.settings, self.intentions, self.mistakes = settings, intentions, mistakes
        points, syntaxes = derived.derive(settings)
        self.written_points = points | settings.choice_points
        self.written_syntaxes = syntaxes | settings.syntaxes
        self.points: dict[str, ChoicePoint] = {}
        self.reach: dict[ChoicePoint, frozenset[Intention]] = {}

    def build(self) -> tuple[dict[str, ChoicePoint], dict[str, Syntax]]:
        for name in self.inner_first():
            self.points[name] = self.point(name, self.mistakes.at("choice_points", name))
        syntaxes = {
            name: self.syntax(name, self.mistakes.at("syntaxes", name))
            for name in self.written_syntaxes
        }
        return self.points, syntaxes

    def inner_first(self) -> list[str]:
        known = self.written_points
        following = {
            name: [point for option in options.values() for point in option.then if point in known]
            for name, options in known.items()
        }
        here = self.mistakes.at("choice_points")
        try:
            order = list(graphlib.TopologicalSorter(following).static_order())
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            blamed = next((name for name in circle if name in self.settings.choice_points), "")
            path = " -> ".join(circle)
            here.at(blamed).add(f"the network is endless: {path}; remove one of these `then`s")
            self.mistakes.raise_any()
        depths: dict[str, int] = {}
        for name in order:
            depths[name] = max((depths[point] + 1 for point in following[name]), default=0)
        if max(depths.values()) > MOST_NESTING:
            here.add(f"choice points are nested more than {MOST_NESTING} deep")
            self.mistakes.raise_any()
        used = {name for names in self.written_syntaxes.values() for name in names}
        for name in reversed(order):
            if name in used:
                used.update(following[name])
            elif name in self.settings.choice_points:
                here.at(name).add(
                    "is unreachable; name it in a syntax or in a `then`, or remove it"
                )
        return order

    def point(self, name: str, mistakes: Mistakes) -> ChoicePoint:
        written: dict[Intention, OptionSettings] = {}
        options: dict[Intention, Option] = {}
        for text, settings in self.written_points[name].items():
            intention = self.intentions.read(text, OPTION_KINDS, mistakes.at(text))
            if intention in written:
                mistakes.at(text).add("this option is given twice; keep one")
            elif intention is not None:
                written[intention] = settings
                options[intention] = self.option(
                    intention, settings.then, mistakes.at(text, "then")
                )
        optional = NOTHING in options
        null = options.pop(NOTHING, Option(Kind.NOTHING, NONE, [], []))
        if optional and not options:
            mistakes.add("has only `nothing`; add an option that says something")
        if twice := set(options) & set(_intentions(null.leads_to)):
            self.complain_of_twins(twice, mistakes)
        in_order = [written[intention] for intention in (*options, NOTHING) if intention in written]
        chances, chances_in = _chances(in_order, optional, mistakes)
        spoken = list(options.values())
        point = ChoicePoint(
            name=name,
            index=len(self.points),
            options=spoken,
            null=null,
            optional=optional,
            nested=any(option.then for option in (*spoken, null)),
            chances=chances,
            chances_in=chances_in,
            written=any(option.chance is not None for option in in_order),
        )
        following = (act for option in (*spoken, null) for act in option.leads_to)
        self.reach[point] = frozenset([*options, *_intentions(following)])
        return point

    def option(self, intention: Intention, names: list[str], mistakes: Mistakes) -> Option:
        then, reach = self.sequence(names, mistakes)
        if intention.kind == Kind.ALSO:
            if any(other.kind != Kind.INFORM for other in reach):
                mistakes.add("only the second task's slots may follow also(...)")
            reach = set()
        elif intention in reach:
            self.complain_of_twins({intention}, mistakes)
        return Option(*intention, then, [Act(*other) for other in sorted(reach)])

    def sequence(
        self, names: list[str], mistakes: Mistakes
    ) -> tuple[list[ChoicePoint], set[Intention]]:
        """Concatenated choice points, and all that they can say about the task in hand."""
        mistakes.look_up_all(names, self.written_points, "choice point")
        points = [self.points[name] for name in dict.fromkeys(names) if name in self.points]
        reach: set[Intention] = set()
        for point in points:
            if twice := reach & self.reach[point]:
                self.complain_of_twins(twice, mistakes)
            reach |= self.reach[point]
            if point is not points[-1] and any(i.kind == Kind.ALSO for i in self.reach[point]):
                mistakes.add(f"{point.name} can begin a second task, so it must come last")
        return points, reach

    def syntax(self, name: str, mistakes: Mistakes) -> Syntax:
        points, reach = self.sequence(self.written_syntaxes[name], mistakes)
        syntax = Syntax(name, points, frozenset(reach))
        if (task := self.intentions.tasks.get(name)) and _is_free(syntax, task):
            syntax.free_for = task.index
        return syntax

    def complain_of_twins(self, twins: set[Intention], mistakes: Mistakes) -> None:
        twin = self.intentions.write(min(twins))
        mistakes.add(f"{twin} can come at two places in one utterance; allow it at one")


def _intentions(acts: Iterable[Act]) -> list[Intention]:
    return [Intention(act.kind, act.subject) for act in acts]


def _chances(
    options: list[OptionSettings], optional: bool, mistakes: Mistakes
) -> tuple[list[float], dict[str, list[float]]]:
    """Left to itself, an optional point says something half the time."""
    even = [1.0] * len(options)
    if optional:
        even[-1] = max(len(options) - 1, 1)
    given = {at: option.chance for at, option in enumerate(options) if option.chance is not None}
    usual = complete(given, even, mistakes) if options else []
    special = {}
    for place in dict.fromkeys(place for option in options for place in option.within):
        given = {at: each.within[place] for at, each in enumerate(options) if place in each.within}
        special[place] = complete(given, usual, mistakes.at("in", place))
    return usual, special


def _is_free(syntax: Syntax, task: Task) -> bool:
    """Whether losing, adding or swapping the task's slots and yes or no always leaves it valid."""
    answers = {YES, NO}
    slots = {Intention(Kind.INFORM, slot.index) for slot in task.slots}
    return syntax.intentions == answers | slots and all(
        point.optional
        and not point.nested
        and (len(point.options) == 1 or {option.intention() for option in point.options} == answers)
        for point in syntax.points
    )

"""What a search of a study can cover, and what it has to leave out."""

from __future__ import annotations

from collections import defaultdict

from dialogsim.agents.demand import Demand
from dialogsim.checking.call import SteeredCall
from dialogsim.checking.distinctions import Distinctions
from dialogsim.checking.rule import Rule, listing
from dialogsim.checking.steering import LeftOut, NotSearchableError
from dialogsim.checking.values import Groups
from dialogsim.claims import TurnFact
from dialogsim.configs.plugins_checking import sockets_of
from dialogsim.configs.properties import USUAL_BUDGET


class Limits:
    """`bounds` says, in words, what is left out besides errors and turns."""

    def __init__(self, call: SteeredCall, rules: list[Rule], budget: int) -> None:
        settings, domain = call.point.settings, call.point.domain
        if settings.manager.bot:
            raise NotSearchableError("a bot's state cannot be copied")
        if settings.manager.tracker.changed(["kind", "python"]):
            raise NotSearchableError("a belief tracker has too many states")
        self.has_own_code = any(socket.settings.python for socket in sockets_of(settings))
        is_opaque = self.has_own_code or any(rule.claim.kind == "python" for rule in rules)

        slots = list(domain.slots.values())
        distinctions = Distinctions(slots, call.parts)
        for rule in rules:
            if rule.claim.condition:
                distinctions.read_condition(rule.claim.condition, TurnFact.VALUE)
        if is_opaque:  # your code may single out any value
            distinctions.irregular.update(range(len(slots)))
        self.groups = Groups(slots, list(domain.tasks.values()), distinctions)
        alike: dict[str, list[str]] = defaultdict(list)
        for name, values in self.groups.limited.items():
            alike[listing(values, "or")].append(name)
        self.bounds = [
            f"{listing(names)} {'are each' if names[1:] else 'is'} {values}"
            for values, names in alike.items()
        ]
        self.limit_scores(call, is_opaque)
        least_turns = 100 if any(rule.errors for rule in rules) else 10  # for one list of tasks
        most_lists = max(budget, USUAL_BUDGET) // least_turns
        self.limits_tasks = self.limit_tasks(call.dialogue.demand, most_lists)

    def limit_tasks(self, demand: Demand, most_lists: int) -> bool:
        """Or a search of many tasks would spend its whole budget on beginning the calls."""
        tasks, chances, lists = len(demand.wanted_tasks()), demand.count_chances, 0
        for count, chance in enumerate([] if demand.scenarios else chances, 1):
            if chance and lists and lists + tasks**count > most_lists:
                chances[count - 1 :] = map(LeftOut, chances[count - 1 :])
                self.bounds.append(f"the caller has fewer than {count} tasks")
                return True
            lists += tasks**count if chance else 0
        return False

    def limit_scores(self, call: SteeredCall, is_opaque: bool) -> None:
        scoring = call.scoring
        if not scoring.is_active():
            return
        if not (is_opaque or call.point.settings.manager.weighs_confidence):
            scoring.lengths_if_right = []  # nothing looks past the top guess
        elif scoring.longest() > 1:
            raise NotSearchableError("N-best lists of more than one guess have too many forms")
        else:
            cuts = ", ".join(f"{cut:g}" for cut in [0, *call.scores.thresholds, 1])
            self.bounds.append(f"scores are one from each interval of {cuts}")

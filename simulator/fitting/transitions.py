"""The transitions of a state, from a decision tree over what the logged system did there."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from dialogsim.domains.domain import Domain
from dialogsim.fitting.counting import Ledger
from dialogsim.fitting.decisions import GOODBYE, Decision, Shadow

MOST_TRANSITIONS = 14  # of a state, or more in a domain with many tasks or slots
BITS_FOR_A_GUARD = 15.0


class TransitionWriter:
    def __init__(self, shadow: Shadow, domain: Domain, ledger: Ledger) -> None:
        self.terms, self.ledger = shadow.facts.terms, ledger
        self.most = MOST_TRANSITIONS + 2 * (len(domain.tasks) - 1) + len(domain.slots_in_use)
        facts = {name: at for at, (name, _) in enumerate(self.terms)}
        self.denial = facts.get("no")
        self.bear_on: dict[str, list[int]] = {}  # the facts that bear on going to each state
        for question, place in shadow.places.items():
            asked = [text.replace("ask(", "known(", 1) for text in question.texts]
            names = (f"task({question.task.name})", *asked)
            self.bear_on[place.name] = [facts[name] for name in names if name in facts]

    def ways(
        self, state: str, decisions: Counter[Decision], guards: list[str]
    ) -> list[dict[str, Any]]:
        ways = []
        for path, leaf in self.branches(decisions, guards):
            for own, counts in self.by_common_sense(leaf, path):
                guard = " and ".join(own)
                to = self.targets(f"{state}.next[{guard or 'else'}]", counts)
                ways.append({"if": guard, "to": to} if guard else {"to": to})
        return ways or [{"to": GOODBYE}]

    def branches(
        self, decisions: Counter[Decision], guards: list[str]
    ) -> list[tuple[list[str], Counter[Decision]]]:
        """The guards of each leaf, and the decisions in it."""
        targets = [each.target for each in decisions]
        if len(set(targets)) < 2:
            return [(guards, decisions)] if decisions else []
        from sklearn.tree import DecisionTreeClassifier

        tree = DecisionTreeClassifier(
            criterion="entropy",
            max_leaf_nodes=self.most,
            min_impurity_decrease=BITS_FOR_A_GUARD / decisions.total(),
            random_state=0,
        )
        facts = np.zeros((len(decisions), len(self.terms)), np.float32)
        for row, decision in zip(facts, decisions, strict=True):
            for position, value in decision.facts:
                row[position] = value
        with warnings.catch_warnings(action="ignore"):  # that few rows have many classes
            tree.fit(facts, targets, sample_weight=list(decisions.values()))
        leaves: dict[int, Counter[Decision]] = defaultdict(Counter)
        for leaf, (decision, count) in zip(tree.apply(facts), decisions.items(), strict=True):
            leaves[leaf][decision] = count
        return [(path, leaves[leaf]) for leaf, path in self.leaves(tree.tree_, 0, guards)]

    def by_common_sense(
        self, decisions: Counter[Decision], guards: list[str]
    ) -> Iterator[tuple[list[str], Counter[str]]]:
        """However thin the evidence, it must not come to turn to a task that was not named, ask for
        a value that it has, or take a no for a yes."""
        while (fact := self.dividing(decisions)) is not None:
            yield from self.by_common_sense(_with(fact, decisions), [*guards, self.terms[fact][0]])
            decisions = decisions - _with(fact, decisions)
        yield guards, _targets(decisions)

    def dividing(self, decisions: Counter[Decision]) -> int | None:
        holding = Counter(fact for each in decisions for fact, _ in each.facts)
        for target in _targets(decisions):
            for fact in self.bear_on.get(target, []):
                if 0 < holding[fact] < len(decisions):
                    return fact
        if self.denial is None or not 0 < holding[self.denial] < len(decisions):
            return None
        denials = _with(self.denial, decisions)
        is_heeded = _targets(denials).keys().isdisjoint(_targets(decisions - denials))
        return self.denial if is_heeded else None

    def leaves(self, tree: Any, node: int, guards: list[str]) -> Iterator[tuple[int, list[str]]]:
        """The first transition that holds is taken, so the other branch needs no negation."""
        if tree.children_left[node] < 0:
            yield node, guards
            return
        name, term = self.terms[tree.feature[node]]
        bound = int(tree.threshold[node]) if name == "matches" else round(tree.threshold[node], 3)
        guard = name if term.truth else f"{name} > {bound}"
        narrower = [each for each in guards if not each.startswith(f"{name} > ")]
        yield from self.leaves(tree, tree.children_right[node], [*narrower, guard])
        yield from self.leaves(tree, tree.children_left[node], guards)

    def targets(self, where: str, counts: Counter[str]) -> str | dict[str, float]:
        """A move that was seen once in hundreds is taken for a flaw in our view of the system."""
        common = {
            to: count for to, count in counts.most_common() if count > 1 or counts.total() < 100
        }
        shares = self.ledger.shares(f"manager.flow.states.{where}", common or counts)
        return shares if len(shares) > 1 else next(iter(shares))


def _with(fact: int, decisions: Counter[Decision]) -> Counter[Decision]:
    return Counter({each: count for each, count in decisions.items() if (fact, 1) in each.facts})


def _targets(decisions: Counter[Decision]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for decision, count in decisions.items():
        counts[decision.target] += count
    return counts

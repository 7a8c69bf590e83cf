"""Lost and misunderstood slots (Lin and Lee 2001, sections II-C and VII-C), and wrong values."""

from __future__ import annotations

from dialogsim.agents.dice import Dice, Odds
from dialogsim.agents.goals import Goal, Goals
from dialogsim.agents.portion import NO_LIMIT
from dialogsim.agents.prompt import Prompt
from dialogsim.agents.stage import Stage
from dialogsim.configs.channels import ChannelSettings, RateSettings, SlotRateSettings
from dialogsim.domains.acts import NONE, Act, Acts, Kind
from dialogsim.domains.chances import TOLERANCE, at_most_one
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.parts import part
from dialogsim.domains.tables import Slot, Task

LOST, LOST_AND_MISUNDERSTOOD, MISUNDERSTOOD = range(3)


@part
class Confusion:
    values: list[int]
    odds: Odds


@part
class Rates:
    slot: Slot
    odds: Odds  # of LOST, LOST_AND_MISUNDERSTOOD and MISUNDERSTOOD
    wrong_value: float
    confusable: int  # NO_LIMIT if a value can be heard as any other
    confusions: list[Confusion]  # by listed value, if there are any

    def scaled(self, factor: float) -> Rates:
        confusions = [Confusion(each.values, each.odds.scaled(factor)) for each in self.confusions]
        odds, wrong_value = self.odds.scaled(factor), self.wrong_value * factor
        return Rates(self.slot, odds, wrong_value, self.confusable, confusions)

    def changes_values(self) -> bool:
        return self.wrong_value > 0 or len(self.confusions) > 0

    def value_heard(self, value: int, dice: Dice) -> int:
        if value < len(self.confusions):
            confusion = self.confusions[value]
            error = dice.error(confusion.odds)
            if error != NONE:
                return confusion.values[error]
        if self.slot.size > 1 and dice.goes_wrong(self.wrong_value):
            return self.wrong(value, dice)
        return value

    def wrong(self, value: int, dice: Dice) -> int:
        if self.confusable == NO_LIMIT:
            return dice.wrong_value(self.slot, value)
        return dice.similar_value(self.slot, value, self.confusable)

    def chance_of_change(self, value: int) -> float:
        """That a wrong value arrives, for this slot or another."""
        confused = self.confusions[value].odds.total if value < len(self.confusions) else 0.0
        own = confused + (1 - confused) * min(self.wrong_value, 1.0)
        return self.odds.total - self.odds.chances[LOST] + (1 - self.odds.total) * own

    def changed(self, value: int, dice: Dice) -> int:
        """The value heard, given that it is wrong."""
        if value < len(self.confusions):
            confusion = self.confusions[value]
            total = confusion.odds.total
            evenly = (1 - total) * self.wrong_value + self.odds.chances[MISUNDERSTOOD]
            if total > 0 and dice.happens(total / (total + evenly)):
                return confusion.values[dice.option(confusion.odds.chances)]
        return self.wrong(value, dice)


@part
class SlotNoise:
    dice: Dice
    goals: Goals
    tasks: list[Task]
    rates: list[list[Rates]]  # for each tier, by slot
    tiers: list[int]  # the number of slots in an utterance at which each later tier starts
    no_as_yes: float
    yes_as_no: float

    def distort(self, prompt: Prompt, said: Acts, heard: Acts) -> None:
        heard.clear()
        rates = self.rates[self.tier(said)]
        goal = self.goals.current
        task = prompt.task if prompt.task.index != NONE else goal.task
        start = strays = 0
        for act in said.all():
            if act.kind == Kind.INFORM:
                strays += self.send(act, rates[act.subject], heard)
                continue
            if act.kind == Kind.ALSO:
                self.add_strays(strays, task, goal, heard, start)
                goal, start, strays = self.goals.following(), heard.size, 0
            if act.kind == Kind.ALSO or act.kind == Kind.TASK:
                task = self.tasks[act.subject]
            heard.add(self.kind_heard(act.kind), act.subject, act.value)
        self.add_strays(strays, task, goal, heard, start)

    def tier(self, said: Acts) -> int:
        tier = 0
        if len(self.tiers) > 0:
            count = 0
            for act in said.all():
                count += act.kind == Kind.INFORM
            for least in self.tiers:
                tier += count >= least
        return tier

    def send(self, act: Act, rates: Rates, heard: Acts) -> bool:
        """Pass the slot on unless it is lost, and say whether it causes a stray value."""
        error = self.dice.error(rates.odds)
        arrives = (error == NONE) | (error == MISUNDERSTOOD)
        value = act.value
        if rates.changes_values() and arrives:
            value = rates.value_heard(value, self.dice)
        heard.add_if(arrives, Kind.INFORM, act.subject, value)
        return error > LOST

    def kind_heard(self, kind: Kind) -> Kind:
        if kind == Kind.NO and self.dice.goes_wrong(self.no_as_yes):
            return Kind.YES
        if kind == Kind.YES and self.dice.goes_wrong(self.yes_as_no):
            return Kind.NO
        return kind

    def add_strays(self, count: int, task: Task, goal: Goal, heard: Acts, start: int) -> None:
        """Wrong values land after all the right ones, and the last on a slot wins."""
        for _ in range(count if len(task.slots) > 0 else 0):
            slot = task.slots[self.dice.one_of(len(task.slots))]
            value = self.dice.wrong_value(slot, goal.details[slot.index].value)
            if value != NONE:
                position = heard.find(Kind.INFORM, slot.index, start)
                if position == NONE:
                    heard.add(Kind.INFORM, slot.index, value)
                else:
                    heard.storage[position].value = value


def build_slot_noise(
    settings: ChannelSettings, stage: Stage, dice: Dice, mistakes: Mistakes
) -> SlotNoise:
    domain = stage.domain
    confusions = {
        name: _confusions(slot, own, mistakes.at("slots", name, "confusions"))
        for name, own in settings.slots.items()
        if (slot := mistakes.at("slots", name).look_up(name, domain.slots, "slot"))
    }
    tiers = sorted(settings.by_count)
    rates = []
    for tier in (None, *tiers):
        layers: list[RateSettings] = [settings, settings.by_count[tier]] if tier else [settings]
        usual = _combine(layers, mistakes.at("by_count", str(tier)) if tier else mistakes)
        special = {
            name: _combine([*layers, own], mistakes.at("slots", name))
            for name, own in settings.slots.items()
        }
        rates.append(
            [
                Rates(slot, *special.get(name, usual), confusions.get(name, [])).scaled(
                    stage.slot_scales.get(slot.index, 1)
                )
                for name, slot in domain.slots.items()
            ]
        )
    tasks = list(domain.tasks.values())
    return SlotNoise(dice, stage.goals, tasks, rates, tiers, settings.no_as_yes, settings.yes_as_no)


def _combine(layers: list[RateSettings], mistakes: Mistakes) -> tuple[Odds, float, int]:
    """The odds of the slot errors and what makes a wrong value, each from the last to set it."""

    def rate(name: str) -> float:
        written = [getattr(layer, name) for layer in layers if name in layer.model_fields_set]
        return float(written[-1] or 0) if written else 0.0

    lost, misunderstood = rate("lost"), rate("misunderstood")
    independent = lost * misunderstood
    least, most = max(lost + misunderstood - 1, 0), min(lost, misunderstood)
    both = rate("covariance") + independent
    if not least - TOLERANCE**2 <= both <= most + TOLERANCE**2:
        mistakes.at("covariance").add(
            f"{rate('covariance'):g} is impossible with lost {lost:g} and misunderstood "
            f"{misunderstood:g}; it must be from {least - independent:g} to {most - independent:g}"
        )
    both = min(max(both, least), most)
    odds = Odds.of([lost - both, both, misunderstood - both])
    return odds, rate("wrong_value"), int(rate("confusable")) or NO_LIMIT


def _confusions(slot: Slot, settings: SlotRateSettings, mistakes: Mistakes) -> list[Confusion]:
    values = slot.values
    table = [Confusion([], Odds.of([]))] * (len(values.listed) if settings.confusions else 0)
    for text, chances in settings.confusions.items():
        here = mistakes.at(text)
        meant = values.look_up(text, slot.name, here)
        at_most_one(list(chances.values()), here)
        others = {other: chance for other, chance in chances.items() if other != text}
        heard = [values.look_up(other, slot.name, here.at(other)) for other in others]
        if meant < len(table):
            table[meant] = Confusion(heard, Odds.of(list(others.values())))
        else:
            here.add(f"only listed values can have confusions; list it under {slot.name}")
    return table

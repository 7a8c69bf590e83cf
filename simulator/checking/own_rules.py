"""Properties of your own: conditions, and Python functions."""

from __future__ import annotations

import inspect
import math

from dialogsim.agents.goals import Progress
from dialogsim.agents.prompt import Ending
from dialogsim.checking.exchanges import Exchange, subjects
from dialogsim.checking.forgetting import History
from dialogsim.checking.rule import Rule
from dialogsim.claims import TurnFact
from dialogsim.configs.code import describe, find_code
from dialogsim.domains.acts import NONE, Act, Kind
from dialogsim.domains.conditions import Operation
from dialogsim.domains.mistakes import InputError
from dialogsim.measures import HAS_TASK, Field
from dialogsim.results.transcript import Turn

_HISTORY: dict[int, History] = {
    **dict.fromkeys(TurnFact, History.NOTHING),
    **dict.fromkeys((Field.USER, Field.SCENARIO, Field.ENDING, Field.SUCCESS), History.NOTHING),
    **dict.fromkeys((Field.CONTAINED, Field.HUNG_UP, Field.TURN_LIMIT), History.NOTHING),
    **dict.fromkeys((Field.WRONG_TRANSACTION, Field.DIALOGUE_FAILURE), History.NOTHING),
    **dict.fromkeys((Field.TURNS, Field.ACCEPTABLE_TURNS, Field.COST), History.TURNS),
    **dict.fromkeys((HAS_TASK, TurnFact.ACHIEVED), History.TASKS),
    Field.BACKEND_FAILURE: History.NOTHING,
}


class ConditionRule(Rule):
    """A prompt that reports several tasks is judged once for each."""

    def prepare(self) -> None:
        assert self.claim.condition
        self.condition, kind = self.claim.condition, self.claim.kind
        self.meaning = f"{kind.replace('_', ' the ')}: {self.condition.text}"
        facts = {step.left for step in self.condition.steps if step.operation == Operation.FACT}
        for fact in facts:
            self.history |= _HISTORY.get(fact, History.EVERYTHING)
        self.minds_the_limit = kind == "at_end" or Field.ENDING in facts
        self.exchange = Exchange()
        self.report: list[Act] = []  # a task that is done, and its results

    def watch(self, exchange: Exchange) -> str | None:
        kind = self.claim.kind
        if kind == "at_end" and exchange.ending == Ending.NOT_YET:
            return None
        self.exchange = exchange
        reports: list[list[Act]] = []
        for act in self.dialogue.prompt.news.all() if exchange.news else []:
            if act.kind == Kind.DONE:
                reports.append([act])
            elif act.kind == Kind.RESULT:
                reports[-1].append(act)
        for report in reports or [[]]:
            self.report = report
            if self.condition.holds(self) == (kind == "never"):
                return f"`{self.condition.text}` is {'true' if kind == 'never' else 'false'}"
        return None

    def fact(self, fact: int, subject: int) -> float:
        prompt = self.dialogue.prompt
        if fact == TurnFact.VALUE:
            checks = prompt.checks.all() if self.exchange.question else []
            shown = (act for act in self.report[1:] + checks if act.subject == subject)
            value = next(shown, Act()).value
            return math.nan if value == NONE else float(value)
        if fact == TurnFact.STATE:
            names = list(dict.fromkeys(self.dialogue.state_names))
            return names.index(prompt.state.name) if self.exchange.question else math.nan
        if fact < TurnFact.VALUE:
            return self.call.record.fact(fact, subject)
        return float(self.is_true(fact, subject))

    def is_true(self, fact: int, subject: int) -> bool:
        exchange = self.exchange
        match fact:
            case TurnFact.DONE:
                return bool(self.report) and self.report[0].subject == subject
            case TurnFact.ACHIEVED:
                achieved = (g for g in self.dialogue.goals.all() if g.progress == Progress.ACHIEVED)
                return any(goal.task.index == subject for goal in achieved)
            case TurnFact.ASKS:
                return (Kind.ASK, subject) in exchange.question
            case TurnFact.CONFIRMS:
                return subject in subjects(exchange.question, Kind.CONFIRM, Kind.ECHO)
            case TurnFact.SAID | TurnFact.HEARD:
                return (subject, NONE) in (
                    exchange.said if fact == TurnFact.SAID else exchange.heard
                )
        acts = exchange.said if fact == TurnFact.SAID_SLOT else exchange.heard
        return (Kind.INFORM, subject) in acts


class PythonRule(Rule):
    """It judges a whole transcript. `held` has the turns so far, so no two calls are alike."""

    history = History.EVERYTHING
    minds_the_limit = True

    def prepare(self) -> None:
        code = self.claim.settings.python
        self.function = find_code(code, self.call.point.trusted)
        unrun = inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction
        if not callable(self.function) or any(is_such(self.function) for is_such in unrun):
            raise InputError(f"{code}: must be a plain function that takes a transcript")
        self.meaning = (inspect.getdoc(self.function) or str(code)).splitlines()[0]
        self.turns: dict[str, Turn] = {}
        self.call.listeners.append(self.hear)

    def hear(self) -> None:
        turn = self.call.namer.turn(self.dialogue)
        self.turns[text := repr(turn)] = turn
        self.held = (*self.held, text)

    def watch(self, exchange: Exchange) -> str | None:
        if exchange.ending == Ending.NOT_YET:
            return None
        transcript = self.call.transcript([self.turns[text] for text in self.held])
        try:
            answer = self.function(transcript)
            holds = answer is None or bool(answer)
        except AssertionError as error:
            return (str(error).splitlines() or ["an assertion fails"])[0]
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.claim.settings.python}: raised {describe(error)}") from error
        return None if holds else f"{self.name} returns {answer!r}"

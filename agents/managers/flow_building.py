"""From a flow's settings to a flow."""

from dialogsim.agents.demand import Demand
from dialogsim.agents.dice import Dice
from dialogsim.agents.managers.expressible import needs_of_search, require
from dialogsim.agents.managers.flow import Action, Fact, Flow, Node, Transition, Verb
from dialogsim.agents.managers.flow_checks import check_goals, check_graph, check_ways_out
from dialogsim.agents.managers.flow_guards import guard_vocabulary
from dialogsim.agents.managers.form import Form
from dialogsim.agents.prompt import Ending, State
from dialogsim.configs.managers import FlowSettings, StateSettings, TransitionSettings
from dialogsim.domains.acts import COMMANDS, NONE, Act, Kind
from dialogsim.domains.chances import shares_of
from dialogsim.domains.condition_parser import parse_condition
from dialogsim.domains.conditions import Condition
from dialogsim.domains.derived import ANY_SLOT, ANYTHING_ELSE, ASK_TASK
from dialogsim.domains.domain import Domain
from dialogsim.domains.intentions import NO, YES, Intention, split_call
from dialogsim.domains.mistakes import Mistakes
from dialogsim.domains.networks import Syntax
from dialogsim.domains.tables import NO_TASK, Task
from dialogsim.domains.wording import check_blanks

_LEADS = (Kind.ASK_TASK, Kind.ANYTHING_ELSE, Kind.CONFIRM_TASK, Kind.WELCOME)
_QUESTIONS = (Kind.ASK, Kind.CONFIRM, Kind.ECHO, Kind.OFFER, *_LEADS)
_ABOUT_THE_FORM = (Kind.ASK, Kind.CONFIRM, Kind.ECHO)
_ENDINGS = {
    None: Ending.NOT_YET,
    "goodbye": Ending.COMPLETED,
    "operator": Ending.OPERATOR,
    "failure": Ending.DIALOGUE_FAILURE,
}


class FlowBuilder:
    def __init__(self, settings: FlowSettings, domain: Domain, form: Form, mistakes: Mistakes):
        self.settings, self.domain, self.form, self.mistakes = settings, domain, form, mistakes
        self.states: list[State] = []
        self.indexes = {name: index for index, name in enumerate(settings.states)}
        ways = [way for state in settings.states.values() for way in state.next]
        calls = [split_call(action) for way in ways for action in way.do]
        counted = dict.fromkeys(name for verb, name in calls if verb == "count" and name)
        self.counters = {name: index for index, name in enumerate(counted)}
        self.vocabulary = guard_vocabulary(domain, self.counters)
        self.slots_of = {task: set(task.slot_indexes) for task in domain.tasks.values()}

    def build(self, demand: Demand, dice: Dice) -> Flow:
        settings, mistakes = self.settings, self.mistakes
        found = len(mistakes.found)
        nodes = [self.node(name, mistakes.at("states", name)) for name in settings.states]
        start = self.index(settings.start, mistakes.at("start")) if settings.start else 0
        home = self.index(settings.home, mistakes.at("home")) if settings.home else start
        flow = Flow(self.form, dice, nodes, start, home, [0] * len(self.counters), [])
        ways = [way for state in settings.states.values() for way in state.next]
        if all(name in self.indexes for way in ways for name in way.to):
            check_graph(flow, mistakes.at("states"))
        if len(mistakes.found) == found:
            check_goals(flow, demand, mistakes)
        return flow

    def index(self, name: str, mistakes: Mistakes) -> int:
        return mistakes.look_up(name, self.indexes, "state") or 0

    def node(self, name: str, mistakes: Mistakes) -> Node:
        settings = self.settings.states[name]
        question = self.question(settings.prompt, mistakes.at("prompt"))
        task = self.task(settings, question, mistakes)
        syntax = self.syntax(settings, question, task, mistakes)
        self.states.append(State(name, len(self.states), syntax, settings.say))
        check_blanks(settings.say or "", ["task", *self.domain.slots], mistakes.at("say"))
        check_ways_out(settings, mistakes)
        transitions = [
            self.transition(way, mistakes.at("next", position))
            for position, way in enumerate(settings.next)
        ]
        ending = _ENDINGS[settings.end]
        return Node(self.states[-1], task, question, settings.keypad, transitions, ending)

    def question(self, texts: list[str], mistakes: Mistakes) -> list[Act]:
        acts = []
        for position, text in enumerate(texts):
            if " " in text.partition("(")[0].strip() and text.rstrip().endswith(("?", ".")):
                mistakes.at(position).add("takes acts such as ask(slot); put words under `say`")
                continue
            general = split_call(text) in (("confirm_task", None), ("offer", None))
            intention = self.domain.intentions.read(
                text, _QUESTIONS, mistakes.at(position), general
            )
            if intention:
                acts.append(Act(*intention))
        if len(acts) > 1 and any(act.kind in (Kind.OFFER, Kind.WELCOME) for act in acts):
            mistakes.add("offer and welcome stand alone; give the rest a state of its own")
        slots = [act.subject for act in acts if act.kind in _ABOUT_THE_FORM]
        opening = any(act.kind in (Kind.ASK_TASK, Kind.ANYTHING_ELSE) for act in acts)
        if len(set(slots)) < len(slots):
            mistakes.add("mentions a slot twice; mention it once")
        elif len(acts) - len(slots) > 1 or (opening and slots):
            mistakes.add("ask_task and anything_else stand alone, and confirm_task comes once")
        elif acts and all(act.kind == Kind.ECHO for act in acts):
            mistakes.add("an echo needs a question with it; add one, or write confirm(...)")
        return acts

    def task(self, settings: StateSettings, question: list[Act], mistakes: Mistakes) -> Task:
        slots = {act.subject for act in question if act.kind in _ABOUT_THE_FORM}
        fitting = [task for task, own in self.slots_of.items() if slots <= own]
        named = [act.subject for act in question if act.kind == Kind.CONFIRM_TASK]
        if settings.task:
            task = mistakes.at("task").look_up(settings.task, self.domain.tasks, "task")
        elif named and named[0] != NONE:
            task = self.form.tasks[named[0]]
        elif question and question[0].kind in (Kind.OFFER, Kind.WELCOME):
            own = self.domain.searches if question[0].kind == Kind.OFFER else self.domain.services
            task = own[0] if len(own) == 1 else None
        else:
            task = fitting[0] if slots and len(fitting) == 1 else None
        for act in question:
            if act.kind == Kind.OFFER and not (task and task.is_search()):
                mistakes.at("prompt").add("an offer needs a search; name one under `task`")
            elif act.kind == Kind.WELCOME and not task:
                mistakes.at("prompt").add(
                    "there are several tasks; write ask_task, or name a `task`"
                )
        if not fitting or (task and task not in fitting):
            whose = f"{task.name} does not have" if task else "no one task has"
            mistakes.at("prompt").add(f"{whose} all these slots, so callers would cancel")
        return task or NO_TASK

    def syntax(
        self, settings: StateSettings, question: list[Act], task: Task, mistakes: Mistakes
    ) -> Syntax:
        kinds = {act.kind for act in question}
        usual = task.name or ANY_SLOT
        if opening := kinds & {Kind.ASK_TASK, Kind.ANYTHING_ELSE}:
            usual = ASK_TASK if Kind.ASK_TASK in kinds else ANYTHING_ELSE
        here = mistakes.at("syntax")
        syntax = here.look_up(settings.syntax or usual, self.domain.syntaxes, "syntax")
        if not syntax:
            return self.domain.syntaxes[usual]
        needed = [Intention(Kind.INFORM, act.subject) for act in question if act.kind == Kind.ASK]
        if kinds & {Kind.CONFIRM, Kind.CONFIRM_TASK, Kind.ANYTHING_ELSE}:
            needed += [YES, NO]
        if Kind.OFFER in kinds:
            needed += needs_of_search(task)
        require(syntax, NO_TASK if opening else task, needed, self.domain, here)
        return syntax

    def transition(self, settings: TransitionSettings, mistakes: Mistakes) -> Transition:
        guard = Condition.always()
        if settings.condition:
            guard = parse_condition(settings.condition, self.vocabulary, mistakes.at("if"))
        actions = [self.action(text, mistakes.at("do", at)) for at, text in enumerate(settings.do)]
        commands = [command for command in COMMANDS if command in guard.subjects(Fact.SAID)]
        targets = [self.index(name, mistakes.at("to")) for name in settings.to]
        chances = shares_of(list(settings.to.values()), mistakes.at("to"))
        return Transition(guard, commands, actions, targets, chances)

    def action(self, text: str, mistakes: Mistakes) -> Action:
        word, name = split_call(text)
        verb = mistakes.look_up(word, {verb.name.lower(): verb for verb in Verb}, "action")
        if verb is None:
            return Action(Verb.COMMIT, NONE)
        if verb in (Verb.COMMIT, Verb.ABANDON) or (verb == Verb.FORGET and not name):
            if name:
                mistakes.add(f"{word} is about the task in hand; write it without a name")
            return Action(verb, NONE)
        what, known = "counter", self.counters
        if verb in (Verb.FORGET, Verb.START):
            what = "slot" if verb == Verb.FORGET else "task"
            named = self.domain.slots if verb == Verb.FORGET else self.domain.tasks
            known = {name: index for index, name in enumerate(named)}
        if not name:
            mistakes.add(f"{word} needs a {what}; write {word}(its name)")
            return Action(verb, 0)
        return Action(verb, mistakes.look_up(name, known, what) or 0)

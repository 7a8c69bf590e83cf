"""Being the caller in a terminal."""

import dataclasses
import shlex
import sys
from collections.abc import Sequence

from dialogsim.cli.terminal import say
from dialogsim.domains.intentions import split_call
from dialogsim.domains.mistakes import InputError, advice, shorten, spelling
from dialogsim.pages.playing import Situation
from dialogsim.results.transcript import NamedAct, NamedGoal, Transcript, Turn

_HOW = (
    "Type numbers or names, such as `1 3` or `yes`, and SLOT=VALUE for any other value.",
    "Enter says what a simulated caller would. These commands come alone:",
)


class Console:
    def __init__(self) -> None:
        self.goals: list[NamedGoal] = []

    def answer(self, situation: Situation) -> list[NamedAct]:
        *earlier, now = situation.turns
        if not earlier:
            for line in (*_HOW, "  " + " ".join(map(str, situation.commands))):
                say(line)
        _show_heard(earlier)
        self.show_goals(situation.goals)
        say()
        say(f"{len(situation.turns)}. {now.prompt.words or now.prompt}")
        _show_choices(situation, situation.at_hand())
        while True:
            if (typed := _typed()).strip() == "?":
                _show_choices(situation, range(len(situation.choices)))
                continue
            try:
                return situation.checked(read_answer(typed, situation) or situation.suggestion)
            except InputError as error:
                say(error.mistakes[0])

    def show_goals(self, goals: list[NamedGoal]) -> None:
        """At first, and when one changes."""
        wanted = [goal for goal in goals if not goal.achieved]
        if any(goal not in self.goals for goal in wanted):
            say()
            for goal in wanted:
                values = ", ".join(f"{slot}={value}" for slot, value in goal.values.items())
                details = f", and to know its {', '.join(goal.details)}" if goal.details else ""
                say(f"You want {goal.task}({values}){details}")
        self.goals = goals

    def conclude(self, played: Transcript) -> None:
        *earlier, last = played.turns
        if not last.meant:
            _show_heard(earlier)
            say()
            say(last.prompt.words or str(last.prompt))
        verdict = "Success" if played.success else "Failure"
        cause = " (wrong transaction)" if played.wrong_transaction else ""
        say(f"{verdict}{cause}. Turns: {len(earlier)}. Ending: {played.ending}.")


def _show_choices(situation: Situation, positions: Sequence[int]) -> None:
    for at in positions:
        say(f"  {at + 1:>3}  {situation.choices[at]}")
    if more := len(situation.choices) - len(positions):
        say(f"    ?  lists {more:,} more")


def _typed() -> str:
    try:
        typed = input("> ").removeprefix("\ufeff")  # a file of answers may begin with that mark
    except (EOFError, RuntimeError):  # the second if there is no standard input
        typed = "hang_up"
    except UnicodeDecodeError:
        raise InputError(f"standard input: is not {sys.stdin.encoding} text") from None
    if not (sys.stdin and sys.stdin.isatty()):
        say(typed)
    return typed


def _show_heard(turns: list[Turn]) -> None:
    for turn in turns[-1:]:
        if turn.meant and turn.heard:
            say(f"  you said {turn.meant}")
            if set(turn.heard.acts) != set(turn.meant.acts):
                say(f"  it heard {turn.heard}  <- misheard")


def read_answer(typed: str, situation: Situation) -> list[NamedAct]:
    """A choice is its number, its kind, its subject, or as it is listed; with any `=VALUE`."""
    lexer = shlex.shlex(typed, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.quotes = True, "", '"'
    lexer.whitespace += "\xa0\u3000"  # as pasted, and as Chinese and Japanese keyboards type it
    try:
        words = list(lexer)
    except ValueError:
        raise InputError("a quotation mark is not closed") from None
    return [_read_choice(word, situation) for word in words]


def _read_choice(word: str, situation: Situation) -> NamedAct:
    kind, inside = split_call(word)
    name, has_value, value = (inside or word.removesuffix(",")).partition("=")
    every = [*situation.choices, *situation.commands]
    if inside:
        found = [each for each in every if (each.kind, each.subject) == (kind, name)]
    elif name.isdecimal():
        found = situation.choices[int(name) - 1 : int(name)] if len(name) < 9 else []
    else:
        found = [each for each in every if spelling(each.subject or each.kind) == spelling(name)]
        found.sort(key=lambda each: each.subject != name)  # names can differ in case alone
    if not found:
        hint = advice(name, [each.subject or each.kind for each in every])
        raise InputError(f"{shorten(word)} is not one of the choices; {hint}")
    return dataclasses.replace(found[0], value=value) if has_value else found[0]

import contextlib
import io
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialogsim
from dialogsim import NamedAct
from dialogsim.cli.calling import Console, read_answer
from dialogsim.domains.acts import Kind
from dialogsim.pages.utterances import arrange, can_join, intentions_in
from support.helpers import BUY_TEA, SHOP, command, slots

SHOPPING = {"domain": SHOP, "scenarios": BUY_TEA, "channel": {"wrong_value": 1}}
SHOPPING["manager"] = {"initiative": "user"}


def typing(*lines):
    script = iter(lines)
    return lambda situation: read_answer(next(script), situation)


def walks(points):
    """Every utterance of a syntax, by brute force."""
    if not points:
        yield ()
    for option in points[0].every_option() if points else ():
        own = () if option.kind == Kind.NOTHING else (option.intention(),)
        yield from ((*own, *rest) for rest in walks([*option.then, *points[1:]]))


@pytest.mark.parametrize("name", ["ask_task", "verdict", "quote"])
def test_just_what_the_syntax_allows_can_be_said(name):
    syntax = dialogsim.load("banking").points[0].domain.syntaxes[name]
    allowed = set(walks(syntax.points))
    for size in (1, 2, 3, 4):
        for said in itertools.combinations_with_replacement(intentions_in(syntax), size):
            fitting = {each for each in allowed if sorted(each) == sorted(said)}
            assert arrange(syntax, said) in (fitting or {None})
            is_part = any(
                all(each.count(one) >= said.count(one) for one in said) for each in allowed
            )
            assert (arrange(syntax, said, whole=False) is not None) == is_part
            if arrange(syntax, said[1:], whole=False) is not None:
                assert can_join(syntax, said[1:], said[0]) == is_part


def test_a_person_is_judged_against_the_goal():
    right = dialogsim.play(SHOPPING, typing("item buy", "count", "YES", "no"), noise=False)
    assert str(right.turns[0].meant) == 'task(buy) inform(item="tea")'
    assert (right.success, right.ending) == (True, "completed")
    wrong = dialogsim.play(
        SHOPPING, typing('buy inform(item="jam") count=2', "yes", "no"), noise=False
    )
    assert wrong.wrong_transaction


def test_with_noise_a_person_is_misheard():
    first = dialogsim.play(SHOPPING, typing("buy item", "hang-up")).turns[0]
    assert NamedAct("inform", "item", "tea") in set(first.meant.acts) - set(first.heard.acts)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("buy help", "help is a command"),
        ("buy track", "cannot be said in one answer"),
        ("item", "needs something more"),
        ("buy item=tee", "did you mean 'tea'"),
        ("track order", "needs a value"),
        ("0", "not one of the choices"),
        ('item="tea', "not closed"),
    ],
)
def test_what_cannot_be_said_is_explained(line, cause):
    with pytest.raises(dialogsim.InputError, match=cause):
        dialogsim.play(SHOPPING, typing(line))


def test_the_suggestions_see_a_search_through_its_changes_of_mind():
    for index in range(15):
        assert dialogsim.play(
            "restaurant", lambda now: now.suggestion, noise=False, index=index
        ).success


def test_a_manager_of_your_own_can_be_called():
    from dialogsim.plugins import ask, done, goodbye

    class Curt:
        def respond(self, heard):
            return [done("book", heard.values), goodbye()] if heard.values else ask("a")

    study = {"domain": slots(1), "manager": {"python": Curt}}
    assert dialogsim.play(study, typing("mumble", "a")).success


WORDS = [
    "buy",
    "item",
    "count",
    "also(track)",
    "inform(",
    ")",
    "=",
    '"',
    "\\",
    " ",
    ",",
    "2",
    "tea",
]
SHOP_STUDY = dialogsim.load(SHOPPING)


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3)).map("".join))
def test_any_line_is_said_or_explained(line):
    with contextlib.suppress(dialogsim.InputError):
        first = dialogsim.play(SHOP_STUDY, typing(line, "hang_up"), noise=False, index=0).turns[0]
        assert first.meant.acts


def test_of_many_choices_those_for_the_goal_are_listed(monkeypatch, capsys):
    names = [f"s{number}" for number in range(30)]
    domain = {
        "slots": {name: ["x"] for name in names},
        "tasks": {f"t{name}": {"slots": [name]} for name in names},
    }
    monkeypatch.setattr("sys.stdin", io.StringIO("\ufeff?\n"))
    dialogsim.play({"domain": domain, "scenarios": [{"tasks": ["ts7"]}]}, Console().answer)
    few, every = capsys.readouterr().out.split("lists 58 more")
    assert ("task(ts7)" in few, 'inform(s7="x")' in few, "s8" in few) == (True, True, False)
    assert "inform(s8)" in every


def test_the_terminal_saves_logs_that_can_be_read_together(here):
    for name, typed in (("one", "nonsense\n" + "\n" * 20), ("two", "3\n")):
        line = f"play banking --call 30 --no-noise --out logs/{name}.jsonl"
        finished = command(*line.split(), input=typed)
        assert "You want transfer(amount=927, from=deposit, to=savings)" in finished.stdout
    ends = [(call.success, call.ending) for call in dialogsim.read_logs("logs")]
    assert ends == [(True, "completed"), (False, "hung_up")]

import pytest

import dialogsim
from dialogsim.plugins import Hypothesis, PluginError, act, inform
from support.helpers import BUY_TEA, SHOP, calls, near, prompts, slots


class Plain:
    def __init__(self, call):
        self.call = call

    def reply(self, prompt):
        wanted = self.call.goal.values
        wrong = [slot for slot, value in prompt.values.items() if wanted[slot] != value]
        answer = [act("no" if wrong else "yes")] if prompt.has("confirm") else []
        due = [*wrong, *prompt.subjects("ask")]
        return answer + [inform(slot, wanted[slot]) for slot in wanted if slot in due]


class Garbling:
    def __init__(self, call, rate):
        self.call, self.rate = call, rate

    def carry(self, prompt, said):
        return [
            inform(each.subject, self.call.wrong_value(each.subject, each.value))
            if each.value and self.call.goes_wrong(self.rate)
            else each
            for each in said
        ]


class Hesitant:
    def carry(self, prompt, said):
        if not said.has("inform", "item"):
            return said
        return [Hypothesis(said, 0.3), Hypothesis([inform("item", "jam"), *said[1:]], 0.4)]


class RunnerUp:
    def update(self, evidence):
        return {min(evidence.scores, key=evidence.scores.get): 0.99}


def result(**study):
    return dialogsim.run(study, dialogues=1500).results[0]


def test_a_user_in_python_holds_the_same_calls_as_the_one_that_it_imitates():
    study = {"domain": slots(3), "channel": {"lost": 0.1, "misunderstood": 0.2}}
    own, built_in = result(**study, users=[{"python": Plain}]), result(**study)
    assert own.metrics == built_in.metrics and own.metrics["success"].mean < 1


def test_a_channel_in_python_follows_its_options_and_the_callers_error_scale():
    own = result(
        domain=slots(2),
        manager={"confirm": "none"},
        users=[{"error_scale": 2}],
        channel={"python": Garbling, "options": {"rate": 0.1}},
    )
    assert near(own.metrics["success"], 0.8**2)


def test_a_tracker_in_python_gets_the_scores_of_a_channel_in_python():
    study = {"scenarios": BUY_TEA, "channel": {"python": Hesitant}, "turn_limit": 3}
    [usual] = calls(SHOP, 1, **study)
    assert prompts(usual)[2] == "topic(buy) confirm(item=jam) confirm(count=2)"
    manager = {"tracker": {"python": RunnerUp}, "thresholds": {"accept": 0.9}}
    [own] = calls(SHOP, 1, **study, manager=manager)
    assert prompts(own)[2].startswith("done(buy) result(item=tea) result(count=2)")


def returning(method, value):
    return {"python": type("Odd", (), {method: lambda *arguments: value})}


@pytest.mark.parametrize(
    ("study", "complaint"),
    [
        ({"users": [returning("reply", [act("help"), act("yes")])]}, "help is a command"),
        ({"users": [returning("reply", act("ask", "a"))]}, "there is no act 'ask'"),
        ({"channel": returning("carry", [Hypothesis([], 0.7)] * 2)}, "add up to 1 at most"),
        ({"manager": {"tracker": returning("update", None)}}, "a chance for each value"),
        ({"manager": {"tracker": returning("update", {"x": 1})}}, "a has no value 'x'"),
    ],
)
def test_what_cannot_be_used_names_the_dialogue_and_the_turn(study, complaint):
    with pytest.raises(PluginError, match=f"Odd: dialogue 0, turn 1: .*{complaint}"):
        result(domain=slots(1), **study)


def test_the_compiled_engine_says_that_it_cannot_run_them():
    with pytest.raises(dialogsim.InputError, match="run on the Mesa engine"):
        dialogsim.run({"domain": "train", "users": [{"python": Plain}]}, engine="compiled")

"""Published figures, and closed forms."""

import itertools

import pytest

import dialogsim
from support.helpers import near, simulate, slots

TABLE_ONE = {"lost": 0.2014, "misunderstood": 0.09659}


def train(channel, **manager):
    changes = {"channel": channel} | {f"manager.{key}": value for key, value in manager.items()}
    return dialogsim.run("train", changes, dialogues=1_000_000).results[0].metrics


# The figures are those of a separate simulation of the same rules, given to three or four digits.
@pytest.mark.parametrize(
    ("channel", "confirm", "expected"),
    [
        ({"lost": 0.1, "misunderstood": 0.2}, "all", {"success": 0.939, "confused": 0.237}),
        ({"lost": 0.1, "misunderstood": 0.2}, 2, {"success": 0.915, "confused": 0.066}),
        (TABLE_ONE, "all", {"turns": 3.109, "efficiency": 0.7684, "success": 0.911}),
        (
            TABLE_ONE | {"covariance": 0.03415},
            "all",
            {"turns": 3.038, "efficiency": 0.7779, "success": 0.928},
        ),
    ],
)
def test_lin_and_lees_figures(channel, confirm, expected):
    metrics = train(channel, confirm=confirm)
    for name, figure in expected.items():
        estimate = metrics[name]
        assert estimate.mean == pytest.approx(figure, abs=estimate.high - estimate.low + 0.0005)


@pytest.mark.parametrize(
    ("manager", "user", "turns"),
    [
        ({}, {}, 2),
        ({"confirm": "none"}, {}, 1),
        ({"confirm": 2}, {}, 4),
        ({"ask": 1}, {}, 6),
        ({}, {"reply": "one"}, 6),
        ({"ask": 2, "confirmation": "implicit"}, {}, 4),
        ({"script": list("abcde")}, {}, 10),
        ({"ask": 1, "initiative": "user"}, {"volunteer": 1}, 2),
        ({"ask": 1, "initiative": "system"}, {"volunteer": 1}, 6),
    ],
)
def test_calls_without_errors(manager, user, turns):
    metrics = simulate(slots(5), 100, manager=manager, users=[user]).metrics
    assert (metrics["turns"].mean, metrics["success"].mean) == (turns, 1)


def test_with_only_losses_the_slowest_slot_sets_the_length():
    metrics = simulate(slots(5), channel={"lost": 0.3}).metrics
    assert near(metrics["turns"], 1 + sum(1 - (1 - 0.3**turn) ** 5 for turn in range(100)))
    assert metrics["success"].mean == 1


def test_the_efficiency_of_one_slot_that_is_sent_until_it_arrives():
    expected = sum(0.7 * 0.3 ** (sent - 1) / sent for sent in range(1, 100))
    assert near(simulate(slots(1), channel={"lost": 0.3}).metrics["efficiency"], expected)


def test_without_confirmation_every_wrong_value_is_committed():
    metrics = simulate(slots(3), channel={"wrong_value": 0.1}, manager={"confirm": "none"}).metrics
    assert near(metrics["success"], 0.9**3)
    assert near(metrics["wrong_transactions"], 1 - 0.9**3)


def test_yes_detection_fails_when_a_no_is_heard_as_yes():
    wrong, slip = 0.3, 0.2
    channel = {"wrong_value": wrong, "no_as_yes": slip}
    metrics = simulate(slots(1), channel=channel, manager={"verify": "yes-detection"}).metrics
    assert near(metrics["success"], (1 - wrong) / (1 - wrong * (1 - slip)))


def test_slot_consistency_fails_when_the_correction_is_lost():
    lost, wrong = 0.2, 0.3
    metrics = simulate(slots(1, 10**6), channel={"lost": lost, "wrong_value": wrong}).metrics
    assert near(metrics["success"], (1 - wrong) / (1 - wrong * (1 - lost)))


@pytest.mark.parametrize("settings", [{"users": [{"reply": "part"}]}, {"manager": {"ask": "part"}}])
def test_a_random_part_is_any_non_empty_subset(settings):
    def turns(left):
        parts = [
            size for size in range(1, left + 1) for _ in itertools.combinations(range(left), size)
        ]
        return 1 + sum(turns(left - size) for size in parts) / len(parts) if left else 0

    assert near(simulate(slots(4), **settings).metrics["turns"], turns(4) + 1)


@pytest.fixture(scope="module")
def banks():
    return [dialogsim.run(name).results[0] for name in ("banking", "banking-fixed")]


def test_the_bank_has_the_papers_error_rates():
    rates = dialogsim.load("banking-fixed").only_point().settings.channel.slots
    assert (rates["pin"].wrong_value, rates["amount"].wrong_value) == (0.272, 0.187)


def test_transfers_take_far_longer_than_enquiries(banks):
    turns = {name: group.metrics["turns_per_goal"] for name, group in banks[0].by_task.items()}
    assert turns["transfer"].low > 1.5 * max(turns["balance"].high, turns["quote"].high)


def test_callers_hang_up_only_when_their_no_is_heard_as_yes(banks):
    assert banks[0].metrics["hang_ups"].low > 0
    sure = dialogsim.run("banking", {"channel.in.anything_else.no": {"nothing": 0.02}})
    assert sure.results[0].endings["hung_up"] < banks[0].endings["hung_up"] / 20


def test_fewer_transfers_are_wrong_once_the_flaw_is_fixed(banks):
    flawed, fixed = (bank.by_task["transfer"].metrics["wrong_transactions"] for bank in banks)
    assert flawed.low > fixed.high
    assert fixed.low > 0

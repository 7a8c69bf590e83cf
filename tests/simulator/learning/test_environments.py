import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import dialogsim
from dialogsim.learning import SLOT_FEATURES, CallEnv, CallVectorEnv, Move
from dialogsim.plugins import act
from support.helpers import slots

BANK = {
    "domain": "banking",
    "users": [{"confused": 0.1, "operator": 0.02, "hang_up": 0.05, "out_of_scope": 0.1}],
    "channel": {"lost": 0.1, "misunderstood": 0.2, "substituted": 0.05, "nbest": 3},
    "manager": {"tracker": "williams", "backend": {"failure": 0.05}},
    "turn_limit": 15,
}


def like_the_frame(observations, count):
    features = observations[..., : count * len(SLOT_FEATURES)].reshape(
        -1, count, len(SLOT_FEATURES)
    )
    return np.where(features[..., SLOT_FEATURES.index("verified")], Move.LEAVE, Move.CONFIRM)


def episodes(env, policy, count, seed):
    """The return, the last info and whether it was truncated, for each of the first calls."""
    observations, _ = env.reset(seed=seed)
    found, returns = {}, np.zeros(env.num_envs)
    while not all(call in found for call in range(count)):
        observations, rewards, terminated, truncated, info = env.step(policy(observations))
        returns += rewards
        for at in np.flatnonzero(terminated | truncated):
            last = {key: values[at] for key, values in info.items()}
            found[last["call"]] = last | {"return": returns[at], "truncated": truncated[at]}
            returns[at] = 0
    return [found[call] for call in range(count)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("engine", ["mesa", "compiled"])
def test_it_passes_gymnasiums_checks(engine):
    check_env(gymnasium.make("dialogsim/Calls-v0", study=BANK, engine=engine).unwrapped)


@pytest.mark.parametrize("study", ["train", BANK | {"manager": {"confirmation": "explicit"}}])
def test_a_policy_that_imitates_the_frame_holds_the_calls_of_run(study):
    changes = {
        "turn_limit": 12,
        "manager.slots": {} if study == "train" else {"pin": {"confirmation": "explicit"}},
    }
    reward = {"turn": -0.5, "success": 7, "failure": -1, "wrong_transaction": -9, "hand_over": -2}
    env = gymnasium.make_vec(
        "dialogsim/Calls-v0", 16, study=study, overrides=changes, reward=reward
    )
    own = episodes(env, lambda seen: like_the_frame(seen, len(env.slots)), 400, seed=5)
    [records] = dialogsim.run(study, changes, dialogues=400, seed=5).records()
    for key in ("turns", "success", "wrong_transaction"):
        assert [each[key] for each in own] == list(records[key])
    assert [each["truncated"] for each in own] == list(records["turn_limit"])
    expected = (
        -0.5 * records["turns"]
        + np.where(records["success"], 7, -1)
        - 9 * records["wrong_transaction"]
        - 2 * ~records["contained"]
    )
    assert [each["return"] for each in own] == list(expected)
    assert 0 < records["success"].mean() < 1


def test_the_vector_form_agrees_with_the_scalar_one_on_the_other_engine():
    vector, random = CallVectorEnv(BANK, num_envs=3), np.random.default_rng(0)
    scalars = [CallEnv(BANK, engine="mesa") for _ in range(3)]
    observations, info = vector.reset(seed=2)
    steps = [env.reset(seed=2, options={"call": at}) for at, env in enumerate(scalars)]
    over = [False] * 3
    for _ in range(300):
        assert observations in vector.observation_space
        assert np.array_equal(observations, [step[0] for step in steps])
        assert list(info["turns"]) == [step[-1]["turns"] for step in steps]
        actions = random.integers(4, size=(3, 6)) * (random.random((3, 6)) < 0.3)
        observations, rewards, terminated, truncated, info = vector.step(actions)
        for at, env in enumerate(scalars):
            if over[at]:
                steps[at] = env.reset(options={"call": info["call"][at]})
            else:
                steps[at] = env.step(actions[at])
                assert steps[at][1:4] == (rewards[at], terminated[at], truncated[at])
        over = terminated | truncated
    assert min(info["call"]) > 30


def test_a_call_step_by_step():
    env = CallEnv({"domain": slots(2), "turn_limit": 10})
    assert list(env.reset(seed=1)[0]) == [1, 0, 0, 0, 0, 0] * 2 + [0] * 5
    env.step([Move.ASK, Move.LEAVE])
    observation, reward, *_ = env.step([Move.CONFIRM, Move.ASK])
    expected = [*(1, 1, 1, 1, 1 / 3, 1 / 3), *(1, 1, 0, 1, 0, 0), *(1, 0, 0, 0, 0.2)]
    assert list(observation) == pytest.approx(expected) and reward == -1
    assert env.step([Move.LEAVE, Move.LEAVE])[1:4] == (20, True, False)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step([0, 0])
    assert env.reset()[1]["call"] == 1


def test_confidence_is_the_recognisers_score_when_there_is_no_tracker():
    study = {"domain": slots(1), "channel": {"wrong_value": 0.3, "nbest": 1}}
    env = CallEnv(study)
    env.reset(seed=1)
    confidence = env.step([Move.ASK])[0][SLOT_FEATURES.index("confidence")]
    [guess] = dialogsim.replay(study, 0).turns[0].hypotheses
    assert confidence == pytest.approx(guess.score) and confidence < 1


def test_in_a_search_to_leave_every_slot_is_to_offer():
    env = CallVectorEnv({"domain": "restaurant"}, num_envs=8)
    own = episodes(env, lambda seen: np.zeros((8, len(env.slots)), int), 200, seed=1)
    eager = {"domain": "restaurant", "manager": {"confirm": "none", "offer_within": 1000}}
    [records] = dialogsim.run(eager, dialogues=200, seed=1).records()
    assert [each["turns"] for each in own] == list(records["turns"])
    assert all(each["success"] for each in own)


def test_the_turn_limit_truncates_even_with_a_user_in_python():
    class Mute:
        def reply(self, prompt):
            return act("silence")

    env = CallEnv({"domain": slots(1), "turn_limit": 4, "users": [{"python": Mute}]})
    env.reset()
    assert env.step([Move.ASK])[1:4] == (-4, False, True)


@pytest.mark.parametrize("action", [[4], [-1], [1, 1], [0.5], 1])
def test_an_action_outside_the_space_is_refused(action):
    env = CallEnv(slots(1))
    env.reset()
    with pytest.raises(ValueError, match=r"whole numbers|from 0 to 3"):
        env.step(action)


def test_mistakes_in_the_settings():
    with pytest.raises(dialogsim.InputError, match="did you mean 'success'"):
        CallEnv(reward={"sucess": 1})
    for count in (0, 2.5, 10**9):
        with pytest.raises(dialogsim.InputError, match="num_envs: must be from 1 to"):
            CallVectorEnv(num_envs=count)
    with pytest.raises(dialogsim.InputError, match="works in the slot frame"):
        CallEnv("banking")

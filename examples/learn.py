"""Learn what to ask and confirm, and set that beside the best hand-written strategy."""

import numpy as np

import dialogsim
from dialogsim.learning import SLOT_FEATURES, CallVectorEnv, Move, Reward

STUDY = {"domain": "train", "channel": {"lost": 0.1, "misunderstood": 0.2, "no_as_yes": 0.2}}
CALLERS = {"fluent": {}, "terse": {"reply": "one"}, "inattentive": {"attention": 2}}
REWARD = Reward(turn=-1, success=40)
VERIFY = [
    "slot-consistency",
    "individual-slot-consistency",
    "yes-detection",
    "slot-and-logic-consistency",
]
FRAMES = [
    {"ask": ask, "confirm": confirm, "verify": verify}
    for ask in (1, 2, 3, "all")
    for confirm in ("none", 1, 2, 3, "all")
    for verify in VERIFY
]
MOVES = np.array([Move.LEAVE, Move.CONFIRM])  # to confirm an unknown slot is to ask for it
SITUATIONS = 2 * 4 * 4 * 2


def situations(observations):
    """Each slot goes by its own history, and by whether any slot is yet to be read back."""
    slots = observations[:, : 5 * len(SLOT_FEATURES)].reshape(len(observations), 5, -1)
    known, kept, agreed = (
        slots[..., SLOT_FEATURES.index(name)] for name in ("known", "kept", "agreed")
    )
    unfinished = (kept == 0).any(axis=1, keepdims=True)
    return np.rint(((known * 4 + kept * 3) * 4 + agreed * 3) * 2 + unfinished).astype(int)


def learn(callers, rounds=300, steps=40):
    """REINFORCE, on a table of the odds of bringing a slot up."""
    env = CallVectorEnv(STUDY | {"users": [callers]}, num_envs=256, reward=REWARD)
    random, (observations, _) = np.random.default_rng(0), env.reset(seed=1)
    odds, spread = np.zeros(SITUATIONS), np.zeros(SITUATIONS)
    for _ in range(rounds):
        chances, history, over = 1 / (1 + np.exp(-odds)), [], None
        for _ in range(steps):
            seen = situations(observations)
            raised = random.random(seen.shape) < chances[seen]
            observations, rewards, terminated, truncated, _ = env.step(MOVES[raised.astype(int)])
            history.append((seen, raised - chances[seen], rewards, terminated | truncated, over))
            over = terminated | truncated
        gradient = policy_gradient(history)
        spread = 0.9 * spread + 0.1 * gradient**2
        odds += 0.1 * gradient / (np.sqrt(spread) + 1e-9)
    return odds > 0


def policy_gradient(history):
    """From the steps of the calls that have ended, each weighed by what followed it."""
    returns, ended, samples = 0.0, False, []
    for seen, surprise, rewards, over, was_over in reversed(history[1:]):
        returns, ended = rewards + returns * ~over, ended | over
        counts = ended & ~was_over  # the step after a call's end only begins the next
        samples.append((seen[counts], surprise[counts], returns[counts]))
    seen, surprise, returns = map(np.concatenate, zip(*samples, strict=True))
    seen, returns = seen.ravel(), np.repeat(returns, 5)
    usual = np.bincount(seen, returns, SITUATIONS) / np.bincount(seen, None, SITUATIONS).clip(1)
    return np.bincount(seen, surprise.ravel() * (returns - usual[seen]), SITUATIONS)


def try_learnt(table, callers, calls=20_000):
    """The success rate and mean turns, on the calls that `run` has with the same seed."""
    env = CallVectorEnv(STUDY | {"users": [callers]}, num_envs=500, reward=REWARD)
    (observations, info), totals = env.reset(seed=2), np.zeros(2)
    while info["call"].min() < calls:
        moves = MOVES[table[situations(observations)].astype(int)]
        observations, _, terminated, truncated, info = env.step(moves)
        counts = (terminated | truncated) & (info["call"] < calls)
        totals += info["success"][counts].sum(), info["turns"][counts].sum()
    return totals / calls


def try_frame(manager, callers, seed, calls=20_000):
    study = STUDY | {"users": [callers], "manager": manager}
    [result] = dialogsim.run(study, dialogues=calls, seed=seed).results
    return result.metrics["success"].mean, result.metrics["turns"].mean


def earned(success, turns):
    return REWARD.success * success + REWARD.turn * turns


def main():
    learnt = learn(CALLERS["fluent"])
    best = max(FRAMES, key=lambda frame: earned(*try_frame(frame, CALLERS["fluent"], seed=1)))
    print("Both were chosen on fluent callers. The best hand-written strategy has", best)
    print(f"{'callers':12} {'strategy':13} success  turns  reward")
    for name, callers in CALLERS.items():
        written = try_frame(best, callers, seed=2)
        for strategy, figures in (
            ("hand-written", written),
            ("learnt", try_learnt(learnt, callers)),
        ):
            success, turns = figures
            print(f"{name:12} {strategy:13} {success:7.1%} {turns:6.2f} {earned(*figures):7.2f}")


if __name__ == "__main__":
    main()

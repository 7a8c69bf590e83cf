"""The bigram user: the options taken after each prompt, whatever the goal."""

from collections import Counter, defaultdict
from typing import Any

from dialogsim.domains.acts import Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.networks import ChoicePoint
from dialogsim.fitting.counting import UNSEEN, Ledger, rounded
from dialogsim.fitting.habits import BACK_OFF
from dialogsim.fitting.places import Place
from dialogsim.fitting.scenes import Question, Script
from dialogsim.fitting.understudy import CONFUSED_KINDS
from dialogsim.fitting.walks import parse


def fit_bigram(
    scripts: list[Script], places: dict[Question, Place], domain: Domain, by_state: bool
) -> dict[str, Any]:
    """Without `by_state`, its contexts are the syntaxes."""
    taken: dict[tuple[str, ChoicePoint], Counter[str]] = defaultdict(Counter)
    kinds: dict[str, Counter[Kind]] = defaultdict(Counter)
    turns = Counter((scene.question, scene.said) for script in scripts for scene in script.scenes)
    for (question, said), times in turns.items():
        place = places[question]
        for context in ("", place.name if by_state else place.syntax.name):
            kinds[context][said[0].kind] += times
            for point, option, _, _ in parse(place.syntax, said) or ():
                taken[context, point][domain.intentions.write(option.intention())] += times
    habits: dict[str, dict[str, Any]] = {}
    for context, counts in kinds.items():
        habits[context] = {
            "confused": {
                kind.name.lower(): rounded(0.999 * counts[kind] / (counts.total() + 1))
                for kind in CONFUSED_KINDS
                if counts[kind]
            },
            "choices": {},
        }
    for (context, point), own in taken.items():
        options = [domain.intentions.write(each.intention()) for each in point.every_option()]
        pooled = taken["", point]
        wider = {
            text: (pooled[text] + UNSEEN) / (pooled.total() + UNSEEN * len(options))
            for text in options
        }
        shares = Ledger().shares("", {text: own[text] + BACK_OFF * wider[text] for text in options})
        shares.pop("nothing", None)
        habits[context]["choices"][point.name] = shares
    return {"name": "bigram", "model": "bigram", **habits.pop(""), "in": habits}

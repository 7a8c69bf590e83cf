"""Sentences for what was heard, so that a caller can speak to a text bot."""

from dialogsim.agents.dice import Dice
from dialogsim.domains.acts import NONE, Acts
from dialogsim.domains.domain import Domain
from dialogsim.domains.intentions import Intention
from dialogsim.plugins.call import Heard


def put_in_words(acts: Acts, heard: Heard, domain: Domain, dice: Dice) -> str:
    """`heard` names the acts. Where the wording has several sentences, the dice pick one."""
    wording, sentences = domain.wording, []
    for act, named in zip(acts.all(), heard, strict=True):
        intention = Intention(act.kind, act.subject)
        written = wording.sentences.get(intention) or wording.sentences.get(
            Intention(act.kind, NONE), []
        )
        blanks = dict.fromkeys(("slot", "task"), named.subject or "") | {"value": named.value or ""}
        choice = 1 + dice.one_of(len(written))
        sentences.append(wording.sentence(intention, choice, heard.values | blanks))
    return " ".join(filter(None, sentences))

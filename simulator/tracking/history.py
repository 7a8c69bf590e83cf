"""What the ranker knows about a candidate: this turn and those before, but no names."""

from __future__ import annotations

from typing import Any

import numpy as np

from dialogsim.tracking.candidates import Amounts, Candidates, Role
from dialogsim.tracking.mentions import Mentions
from dialogsim.tracking.understanding import Understood

START = "start"
"""The feature that is a sensible score by itself."""

_MANY = 20.0  # turns or times, beyond which more make no difference


def describe(rows: Candidates, mentions: Mentions, understood: Understood) -> dict[str, Amounts]:
    turns = mentions.turn_of_group
    now: dict[str, Any] = {
        "position": rows.position,
        "said": rows.said,
        "any_value": rows.spread(understood.any_value),
    }
    now |= {
        name: np.append(sign, 0).astype(np.float32)[rows.mention]
        for name, sign in mentions.value_signs.items()
    }
    now |= {f"slot_{name}": rows.spread(sign) for name, sign in mentions.slot_signs.items()}
    now |= {f"turn_{name}": rows.spread(sign[turns]) for name, sign in mentions.turn_signs.items()}
    now |= {
        f"means_{name}": rows.spread(chance[turns]) for name, chance in understood.answers.items()
    }
    now |= _evidence(rows, now)
    now |= _timing(rows, now) | _reactions(rows, now) | _other_slots(rows, now, turns[rows.group])

    features = {START: 0.8 * _logarithm(now["said_focus"])}
    for name in list(now):
        amounts = now.pop(name).astype(np.float32)
        features[name] = np.copysign(np.log1p(np.minimum(abs(amounts), _MANY)), amounts)
        if name == "said" or (
            name.endswith(("_most", "_sum")) or ("focus" in name and "lead" not in name)
        ):
            features[f"log {name}"] = _logarithm(amounts) / 4
    return features | {f"role {role.name}": rows.roles == role for role in Role}


def _logarithm(chances: Amounts) -> Amounts:
    return np.asarray(np.log(chances + 3e-3))


def _evidence(rows: Candidates, now: dict[str, Amounts]) -> dict[str, Amounts]:
    """Each source of evidence, gathered over the call in several ways."""
    spotted = now["whole"] + now["stem"]
    sources = {
        "said": rows.said,
        "named": rows.said * (rows.roles != Role.UNHEARD),
        "inform": now["inform"],
        "spotted": spotted / np.maximum(rows.total(spotted), 1),
    }
    goes_on = (1 - now["turn_done"]) * (1 - now["means_start_over"])
    is_none = rows.roles == Role.NONE
    found = {"said_total": rows.total(rows.said), "said_lead": rows.said - rows.most(rows.said)}
    for name, evidence in sources.items():
        left = np.maximum(1 - rows.total(evidence), 0)
        blank = is_none * np.where(rows.previous < 0, 1, 1 - goes_on)
        focus = rows.running(evidence + blank * left, left * goes_on)
        found |= {f"{name}_focus": focus, f"{name}_focus_lead": focus - rows.most(focus)}
        if name in ("said", "inform"):
            found[f"{name}_focus_before"] = rows.before(focus)
            found[f"{name}_focus_none"] = rows.of_role(Role.NONE, focus)
            found[f"{name}_focus_best"] = rows.most(focus * (rows.roles > Role.UNHEARD))
        if name != "named":
            found[f"{name}_sum"] = rows.running(evidence, goes_on)
            found[f"{name}_most"] = rows.running(evidence, goes_on, np.maximum)
            found[f"{name}_recent"] = rows.running(evidence, 0.7)
            found[f"{name}_before"] = rows.before(evidence)
    found["said_focus_unheard"] = rows.of_role(Role.UNHEARD, found["said_focus"])
    found["said_share"] = found["said_sum"] / (rows.total(found["said_sum"]) + 1e-3)
    found["times_heard"] = rows.running(now["inform"] + spotted > 0)
    found["since_heard"] = _since(rows, now["inform"] + spotted > 0)
    return found


def _timing(rows: Candidates, now: dict[str, Amounts]) -> dict[str, Amounts]:
    since_said = _since(rows, rows.said > 0.3)
    since_slot = rows.of_role(Role.NONE, _since(rows, now["said_total"] > 0.5))
    return {
        "age": rows.running(np.ones(len(rows.roles))),
        "rivals": rows.total(np.ones(len(rows.roles))),
        "since_said": since_said,
        "since_slot": since_slot,
        "staleness": since_said - since_slot,
        "times_given": rows.of_role(Role.NONE, rows.running(now["said_total"])),
        "times_asked": rows.of_role(Role.NONE, rows.running(now["slot_ask"])),
        "since_question": rows.of_role(Role.NONE, _since(rows, now["slot_in_question"] > 0)),
    }


def _reactions(rows: Candidates, now: dict[str, Amounts]) -> dict[str, Amounts]:
    """What the manager has said of the candidate, and how the caller took it."""
    found = {}
    for kind in ("confirm", "echo", "result", "not_found", "choose"):
        times = found[f"times_{kind}"] = rows.running(now[kind])
        found[f"since_{kind}"] = np.where(times > 0, _since(rows, now[kind] > 0), _MANY)
        found[f"any_{kind}"] = rows.most(now[kind])
    content = np.minimum(now["means_request"] + now["means_bye"], 1)
    belief = now["said_focus_before"]
    return found | {
        "agreed": rows.running(now["confirm"] * now["means_yes"]),
        "refused": rows.running(now["confirm"] * now["means_no"]),
        "denied": rows.running(now["deny"]),
        "content": content,
        "times_content": rows.of_role(Role.NONE, rows.running(content)),
        "accepted": rows.running(content * (found["since_result"] < 3)),
        "belief_not_found": rows.total(belief * now["not_found"]),
        "belief_ever_not_found": rows.total(belief * (found["times_not_found"] > 0)),
    }


def _other_slots(rows: Candidates, now: dict[str, Amounts], turn: Any) -> dict[str, Amounts]:
    has_value = (rows.roles == Role.VALUE) | (rows.roles == Role.UNHEARD)
    own = {
        "others_filled": 1 - now["said_focus_none"],
        "others_with_values": rows.total(now["said_focus"] * has_value),
        "others_said": now["said_total"],
        "others_in_question": now["slot_in_question"],
    }
    return {
        name: np.bincount(turn[rows.starts], amounts[rows.starts])[turn] - amounts
        for name, amounts in own.items()
    }


def _since(rows: Candidates, happens: Any) -> Amounts:
    return rows.running(~happens, ~happens)

"""Calls in which you say what the manager hears."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from dialogsim.agents.prompt import Prompt
from dialogsim.configs.sources import Source
from dialogsim.dialogue import Dialogue
from dialogsim.domains.acts import CALLER_KINDS, NONE, Act, Acts, Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.domains.mistakes import Mistakes
from dialogsim.plugins.faults import ActError
from dialogsim.plugins.others import check_chances
from dialogsim.plugins.plugging import plug_in, require_listener
from dialogsim.results.transcript import Transcript, transcribe
from dialogsim.study import Study, load

AS_MEANT = "="


def scripted(
    study: Source | Study,
    *heard: str | Mapping[str, float],
    overrides: Mapping[str, Any] | None = None,
) -> Transcript:
    """The study's first call, if the manager hears these lines whatever the caller says.

    A line is acts, such as `no item=jam` or `task(buy) inform(item="green tea")`. `=` is what the
    caller meant, and so is everything after the last line. In place of a line, a mapping from
    lines to their scores is an N-best list.
    """
    point = load(study, overrides).only_point()
    mistakes = Mistakes(None, "script")
    dialogue = point.new_dialogue()
    plug_in(dialogue, point)
    turns = []
    for number, lines in enumerate(heard, 1):
        here, room = mistakes.at(f"line {number}"), len(dialogue.hypotheses.storage)
        scored = list(lines.items()) if isinstance(lines, Mapping) else [(lines, 1.0)]
        if not 0 < len(scored) <= room:
            here.add(f"has {len(scored)} guesses; `channel.nbest` allows from 1 to {room}")
        try:
            check_chances([score for _, score in scored], "scores")
        except ActError as error:
            here.add(str(error))
        turns.append([(_read(line, point.domain, here), score) for line, score in scored])
    mistakes.raise_any()
    require_listener(point)
    dialogue.channel = _ScriptedChannel(iter(turns))  # type: ignore[assignment]

    def steps() -> Iterator[Dialogue]:
        dialogue.begin(0)
        while dialogue.step():
            yield dialogue
        yield dialogue

    return transcribe(point, 0, steps())


@dataclass
class _ScriptedChannel:
    turns: Iterator[list[tuple[list[Act] | None, float]]]

    def begin(self, error_scale: float) -> None:
        pass

    def carry(self, prompt: Prompt, said: Acts, heard: Hypotheses) -> None:
        guesses = next(self.turns, [(None, 1.0)])
        heard.size = len(guesses)
        for hypothesis, (acts, score) in zip(heard.all(), guesses, strict=True):
            hypothesis.score = score
            hypothesis.acts.clear()
            for act in acts or said.all():
                hypothesis.acts.add_copy(act)


def _read(line: object, domain: Domain, mistakes: Mistakes) -> list[Act] | None:
    if line == AS_MEANT:
        return None
    if not isinstance(line, str):
        mistakes.add(f"must be text, such as `no item=jam`, not {repr(line)[:60]}")
        return []
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.quotes, words.commenters = True, '"', ""
    try:
        texts = list(words)
    except ValueError:
        mistakes.add("close each double quote")
        return []
    if not 0 < len(texts) <= domain.longest_utterance:
        mistakes.add(f"needs from 1 to {domain.longest_utterance} acts; write `silence` for none")
    return [act for text in texts if (act := _act(text, domain, mistakes))]


def _act(text: str, domain: Domain, mistakes: Mistakes) -> Act | None:
    if text.startswith("inform(") and text.endswith(")"):
        text = text.removeprefix("inform(")[:-1]
        text += "" if "=" in text else "="
    name, equals, value = text.partition("=")
    if equals:
        slot = mistakes.look_up(name, domain.slots, "slot")
        if slot is None:
            return None
        return Act(Kind.INFORM, slot.index, slot.values.look_up(value, name, mistakes))
    intention = domain.intentions.read(text, CALLER_KINDS, mistakes)
    return Act(*intention, NONE) if intention else None

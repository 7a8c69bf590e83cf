"""From a bot's sentences to acts, by the domain's wording and the study's `replies`."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dialogsim.domains.acts import ABOUT_A_SLOT, ABOUT_A_TASK, NONE, Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.intentions import Intention
from dialogsim.domains.mistakes import Mistakes, composed
from dialogsim.domains.tables import Slot
from dialogsim.plugins.codec import TAKES_A_VALUE, Code, manager_kinds, name_slots

MOST_CHARACTERS = 5_000  # of a reply that are read
LONGEST_BLANK = 200

_STOPS = ".!?\N{HORIZONTAL ELLIPSIS}"
_WIDE_STOPS = "\N{IDEOGRAPHIC FULL STOP}\N{FULLWIDTH EXCLAMATION MARK}\N{FULLWIDTH QUESTION MARK}"
_END = rf"(?:[{_STOPS}]+[\"')]*(?=\s|$)|[{_WIDE_STOPS}]+|(?=\n|$))"
_SENTENCE = re.compile(rf".+?{_END}")
_GAP = re.compile(r"((?:\{[^{}]*\}|\*)+)")  # blanks and wildcards, side by side
_BLANK = re.compile(r"\{([^{}]*)\}")


class Reading(NamedTuple):
    acts: list[Code]  # a value that the domain does not have is NONE
    unmapped: list[str]
    is_understood: bool  # whether any of it was


class ValueFinder:
    """A bot may write a value in another letter case, and yes as `True`."""

    def __init__(self, domain: Domain) -> None:
        self.slots = list(domain.slots.values())
        self.folded = functools.cache(self._folded)

    def index(self, slot: Slot, text: str) -> int:
        exact = slot.values.index(text)
        return self.folded(slot.index).get(_fold(text), NONE) if exact is None else exact

    def within(self, slot: Slot, text: str) -> int:
        """The longest run of whole words or signs that is a value, such as `100` in `$100`."""
        tokens = list(re.finditer(r"\w+(?:[.,]\d+)*|\S", text))[:30]
        runs = [
            text[first.start() : last.end()]
            for position, first in enumerate(tokens)
            for last in tokens[position:]
        ]
        found = (self.index(slot, run) for run in sorted(runs, key=len, reverse=True))
        return next((index for index in found if index != NONE), NONE)

    def _folded(self, slot: int) -> dict[str, int]:
        folded = {_fold(text): index for index, text in enumerate(self.slots[slot].values.listed)}
        truths = {"true": folded.get("yes", NONE), "false": folded.get("no", NONE)}
        return truths | folded


class Pattern:
    """A sentence with blanks, and the acts that it means."""

    def __init__(self, sentence: str, meaning: list[Intention]) -> None:
        self.meaning, self.sentence = meaning, _straighten(sentence).strip()
        self.body = self.sentence.rstrip(_STOPS + _WIDE_STOPS)
        pieces = _GAP.split(self.body)
        self.gaps = pieces[1::2]
        self.words = [word for literal in pieces[::2] for word in literal.casefold().split()]
        self.weight = sum(map(str.isalnum, "".join(self.words)))
        self.expression = functools.lru_cache(16)(self._expression)

    def _expression(self, stopped: tuple[str, ...]) -> re.Pattern[str]:
        """A blank stays within its sentence, unless it is one of these values, like St. Louis."""
        blank = "|".join([*map(re.escape, stopped), f"(?:(?!{_END}).){{0,{LONGEST_BLANK}}}?"])
        first, *others = (
            r"\s+".join(map(re.escape, re.split(r"\s+", words)))
            for words in _GAP.split(self.body)[::2]
        )
        pieces = [first, *(f"({blank}){words}" for words in others)]
        # Going back into earlier blanks could take hours over a reply that nearly fits.
        pieces[1:-1] = [f"(?>{piece})" for piece in pieces[1:-1]]
        stop = self.sentence[len(self.body) :]
        # A question and a statement can differ in nothing else.
        asks = "?" in stop or "\N{FULLWIDTH QUESTION MARK}" in stop
        mood = "(?![.!])" if asks else r"(?!\?)" if stop else ""
        return re.compile("".join(pieces) + mood + _END, re.IGNORECASE)


class Reader:
    def __init__(self, domain: Domain, replies: Mapping[str, list[str]]) -> None:
        self.domain, self.finder, self.kinds = domain, ValueFinder(domain), manager_kinds(domain)
        self.slots, self.tasks = list(domain.slots.values()), list(domain.tasks.values())
        stop = re.compile(_END + ".|[.!?]$")
        values = (_straighten(text) for slot in self.slots for text in slot.values.listed)
        self.stopped = {text: text.casefold() for text in values if stop.search(text)}
        meanings = dict(self._worded()) | {
            sentence: list(self._meaning(texts)) for sentence, texts in replies.items()
        }
        patterns = [Pattern(*each) for each in reversed(meanings.items()) if each[0].strip()]
        self.patterns = sorted(patterns, key=lambda pattern: -pattern.weight)
        self.read = functools.lru_cache(4096)(self._read)

    def _worded(self) -> Iterator[tuple[str, list[Intention]]]:
        for intention, sentences in self.domain.wording.sentences.items():
            if intention.kind in self.kinds:
                yield from ((sentence, [intention]) for sentence in sentences)

    def _meaning(self, texts: list[str]) -> Iterator[Intention]:
        checked_already = Mistakes(None, "")
        for text in texts:
            if intention := self.domain.intentions.read(text, self.kinds, checked_already, True):
                yield intention

    def _read(self, reply: str) -> Reading:
        text = _straighten(reply[:MOST_CHARACTERS])
        text = "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
        folded = text.casefold()
        patterns = [each for each in self.patterns if all(word in folded for word in each.words)]
        stopped = tuple([value for value, inside in self.stopped.items() if inside in folded])
        acts: list[Code] = []
        unmapped, position, is_understood = [], 0, False
        while sentence := _SENTENCE.search(text, position):
            start = sentence.start() + sentence[0].startswith(" ")
            position, meant = self._best(patterns, stopped, text, start) or (sentence.end(), None)
            is_understood |= meant is not None
            acts += meant or []
            if _has_strange_value(meant) if meant is not None else re.search(r"\w", sentence[0]):
                unmapped.append(text[start:position])
        return Reading(acts, unmapped, is_understood)

    def _best(
        self, patterns: list[Pattern], stopped: tuple[str, ...], text: str, start: int
    ) -> tuple[int, list[Code]] | None:
        """The pattern with the most words, but one whose values are known before any other."""
        best = None
        for pattern in patterns:
            match = pattern.expression(stopped).match(text, start)
            if match and match.end() > start and (acts := self._acts(pattern, match)) is not None:
                if not _has_strange_value(acts):
                    return match.end(), acts
                if pattern.weight:
                    best = best or (match.end(), acts)
        return best

    def _acts(self, pattern: Pattern, match: re.Match[str]) -> list[Code] | None:
        blanks = {
            name: (text.strip(), gap == f"{{{name}}}")
            for gap, text in zip(pattern.gaps, match.groups(), strict=True)
            for name in _BLANK.findall(gap)
        }

        def value(slot: Slot, blank: str) -> int:
            text, is_alone = blanks[blank]
            return self.finder.index(slot, text) if is_alone else self.finder.within(slot, text)

        def each_slot(kind: Kind, slots: list[Slot]) -> list[Code]:
            return [
                (kind, each.index, value(each, each.name)) for each in slots if each.name in blanks
            ]

        acts: list[Code] = []
        for kind, subject in pattern.meaning:
            if kind == Kind.OFFER and subject == NONE:
                subject = next(iter(name_slots(self.domain)), NONE)
            if subject == NONE and kind in ABOUT_A_SLOT | ABOUT_A_TASK:
                what = "slot" if kind in ABOUT_A_SLOT else "task"
                if what not in blanks and kind in TAKES_A_VALUE:
                    unsaid = [(kind, NONE, NONE)] if kind == Kind.NOT_FOUND else []
                    if not (shown := each_slot(kind, self.slots) or unsaid):
                        return None
                    acts += shown
                    continue
                if (subject := self._subject(what, blanks)) == NONE:
                    return None
            if kind in TAKES_A_VALUE:
                slot = self.slots[subject]
                if not (names := [name for name in (slot.name, "value") if name in blanks]):
                    return None
                acts.append((kind, subject, value(slot, names[0])))
                if kind == Kind.OFFER:
                    acts += each_slot(
                        Kind.RESULT, [each for each in self.slots if each is not slot]
                    )
                continue
            acts.append((kind, subject, NONE))
            if kind in (Kind.DONE, Kind.CONFIRM_TASK):
                detail = Kind.RESULT if kind == Kind.DONE else Kind.CONFIRM
                acts += each_slot(detail, self.tasks[subject].slots)
        return acts

    def _subject(self, what: str, blanks: Mapping[str, tuple[str, bool]]) -> int:
        names = list(self.domain.slots if what == "slot" else self.domain.tasks)
        if what not in blanks:
            return 0 if len(names) == 1 else NONE
        folded, said = list(map(_fold, names)), _fold(blanks[what][0])
        return folded.index(said) if said in folded else NONE


def _has_strange_value(acts: list[Code]) -> bool:
    return any(
        kind in TAKES_A_VALUE and slot != NONE and value == NONE for kind, slot, value in acts
    )


def _straighten(text: str) -> str:
    return composed(text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def _fold(text: str) -> str:
    return " ".join(_straighten(text).casefold().split())

"""Finding slots' values among recognised words, so that a model can learn around them."""

import itertools
import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from dialogsim.domains.catalogue import DONT_CARE
from dialogsim.tracking.linear import Bags

MOST_WORDS = 100  # of a hypothesis
LONGEST_VALUE = 60  # letters
STEM = 5  # letters, by which "moderately" resembles "moderate"
MOST_RESEMBLING = 8  # a word that resembles more values than this points to none


class Spot(NamedTuple):
    slot: str
    value: str
    start: int
    end: int
    fit: str  # whole, inside (a longer value), stem or part


def words_of(text: str) -> list[str]:
    """Apostrophes go, because recognisers and transcribers differ about them."""
    return re.findall(r"[^\W_]+", re.sub("['\u2019]", "", text.casefold()))[:MOST_WORDS]


class Spotter:
    """The time taken follows the words, however many values there are."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self.whole: dict[str, list[tuple[str, str]]] = {}  # by their letters, without spaces
        self.stems: dict[str, list[tuple[str, str, str]]] = {}
        self.beginnings: set[str] = set()
        for slot, value in pairs:
            self.add(slot, value)

    def add(self, slot: str, value: str) -> None:
        words = words_of(value)
        letters = "".join(words)[:LONGEST_VALUE]
        self.whole.setdefault(letters, []).append((slot, value))
        self.beginnings.update(letters[:end] for end in range(1, len(letters) + 1))
        if len(words) <= 2:
            for stem in dict.fromkeys(word[:STEM] for word in words if len(word) >= STEM):
                fit = "stem" if len(words) == 1 else "part"
                self.stems.setdefault(stem, []).append((slot, value, fit))

    def find(self, words: list[str]) -> list[Spot]:
        spots = []
        for start, word in enumerate(words):
            letters, end = word, start + 1
            while letters in self.beginnings and end <= len(words):
                spots += [Spot(*pair, start, end, "whole") for pair in self.whole.get(letters, ())]
                letters, end = letters + "".join(words[end : end + 1]), end + 1
            if len(resembling := self.stems.get(word[:STEM], ())) <= MOST_RESEMBLING:
                spots += [
                    Spot(slot, value, start, start + 1, fit) for slot, value, fit in resembling
                ]
        return spots


def settle(spots: list[Spot]) -> list[Spot]:
    """Where spots overlap, the longest whole value has the words."""
    settled: dict[tuple[str, str], Spot] = {}
    owners: dict[int, Spot] = {}
    for spot in sorted(spots, key=lambda spot: (spot.fit != "whole", spot.start - spot.end)):
        owner = owners.get(spot.start) or owners.get(spot.end - 1)
        if spot.fit == "whole" and not owner:
            owners |= dict.fromkeys(range(spot.start, spot.end), spot)
        elif owner and spot.fit != "whole":
            continue
        elif owner and (owner.start, owner.end) != (spot.start, spot.end):
            spot = spot._replace(fit="inside")
        settled.setdefault((spot.slot, spot.value), spot)
    return list(settled.values())


def masked(words: list[str], spots: list[Spot]) -> list[str]:
    """The words with the slot's name for each value, and nothing for the value's later words."""
    tokens = list(words)
    for spot in reversed(spots):
        if spot.fit in ("whole", "stem"):
            tokens[spot.start : spot.end] = [f"<{spot.slot}>", *[""] * (spot.end - spot.start - 1)]
    return tokens


def phrases(tokens: list[str]) -> list[str]:
    """Each run of up to three tokens, and the ends of each word, which hint at its sound."""
    padded = ["^", *filter(None, tokens), "$"]
    pairs = [f"{first} {second}" for first, second in itertools.pairwise(padded)]
    triples = [f"{pair} {third}" for pair, third in zip(pairs, padded[2:], strict=False)]
    words = [token for token in tokens if len(token) > 3 and token[0] != "<"]
    ends = [end for word in words for end in (f"{word[:3]}-", f"-{word[-3:]}")]
    return [*padded[1:-1], *pairs, *triples, *ends]


def contexts(tokens: list[str], spot: Spot) -> list[str]:
    """The words around a value, with nothing of the value itself."""
    before = ["^", "^", *filter(None, tokens[: spot.start])]
    after = [*filter(None, tokens[spot.end :]), "$", "$"]
    near = [
        "_",
        f"{before[-1]} _",
        f"_ {after[0]}",
        f"{before[-2]} {before[-1]} _",
        f"{before[-1]} _ {after[0]}",
        f"_ {after[0]} {after[1]}",
    ]
    far = [f"{word} .. _" for word in before[2:]] + [f"_ .. {word}" for word in after[:-2]]
    return [*near, *far, *(f"{spot.slot}: {each}" for each in near[:3]), f"fit: {spot.fit}"]


class Reader:
    """Turns each sentence into bags of features, once."""

    def __init__(
        self, known: Mapping[str, Collection[str]], of_sentences: Bags, of_values: Bags
    ) -> None:
        self.known, self.of_sentences, self.of_values = known, of_sentences, of_values
        self.spotter = Spotter(
            (slot, value) for slot in known for value in known[slot] if value != DONT_CARE
        )
        self.sentences: dict[str, tuple[list[str], list[Spot]]] = {}
        self.readings: dict[object, tuple[int, list[tuple[Spot, int]]]] = {}
        self.begin()

    def begin(self) -> None:
        """A call learns nothing from another, so its beliefs do not depend on its company."""
        self.new_values: set[tuple[str, str]] = set()
        self.new_spotter = Spotter()
        self.foreign: dict[str, bool] = {}  # whether all of a slot's values so far have been new

    def learn(self, slot: str, value: str) -> None:
        if value == DONT_CARE:
            return
        is_new = value not in self.known.get(slot, ())
        self.foreign[slot] = is_new and self.foreign.get(slot, True)
        if is_new and (slot, value) not in self.new_values:
            self.new_values.add((slot, value))
            self.new_spotter.add(slot, value)

    def read(self, text: str) -> tuple[int, list[tuple[Spot, int]]]:
        """The bag of a sentence's phrases, and each value in it with the bag of its contexts."""
        if text not in self.sentences:
            words = words_of(text)
            self.sentences[text] = words, self.spotter.find(words)
        words, found = self.sentences[text]
        if self.new_values:
            found = [spot for spot in found if not self.foreign.get(spot.slot)]
            found += self.new_spotter.find(words)
        if (key := (text, *found)) not in self.readings:
            spots = settle(found)
            tokens = masked(words, spots)
            named = [f"{spot.slot}={spot.value}" for spot in spots]
            self.readings[key] = (
                self.of_sentences.new(phrases(tokens) + named),
                [(spot, self.of_values.new(contexts(tokens, spot))) for spot in spots],
            )
        return self.readings[key]

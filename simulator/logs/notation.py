"""Acts as text, the way transcripts print them: `no inform(city="Oslo")`."""

import functools
import json
import re
from collections.abc import Iterable

from dialogsim.domains.acts import Kind
from dialogsim.domains.mistakes import composed, shorten, spelling
from dialogsim.results.transcript import NamedAct

MOST_ACTS = 1_000  # in one prompt or answer

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'[^']*+'|[\u201c\u201d][^\u201c\u201d]*+[\u201c\u201d]"""
_BARE = r"""[^\s=(),;"][^=(),;"]*+"""
_WORD = rf"(?:{_QUOTED}|{_BARE})"
_PAIR = re.compile(rf"\s*+({_WORD})\s*+(?:=\s*+({_WORD})\s*+)?(?:[,;]|\Z)")
_ACT = re.compile(
    rf"""(\w[\w.\-/]*+)(?:\s*+\(((?:(?:(?<=[(=,])\s*+(?:{_QUOTED}))|[^()"])*+)\))?[\s,;&]*+"""
)
_NO_ACT = ("nothing", "null")
_USUAL = {kind.name.lower() for kind in Kind} | {
    *("another", "thanks", "bye", "hello", "ack", "more", "welcome", *_NO_ACT)
}


@functools.lru_cache(maxsize=100_000)  # logs repeat themselves, and equal acts can share memory
def read_acts(text: str) -> tuple[NamedAct, ...]:
    """Quotes are optional around plain values, and `inform(a=1, b=2)` is two acts."""
    text, position, acts = text.strip(), 0, []
    while position < len(text):
        if not (match := _ACT.match(text, position)):
            raise ValueError(
                f"cannot read the acts {shorten(text)} from character {position + 1}; "
                'write them like: no inform(city="Oslo")'
            )
        kind, position = spelling(match[1]), match.end()
        if match[2] is None and kind not in _USUAL and match[0] != text:
            raise ValueError(
                f"{shorten(text)} looks like words, not acts; words go in `recognised`, "
                f"`transcription` or `prompt_words`, and an act of your own is written {kind}()"
            )
        if kind not in _NO_ACT:
            acts += [NamedAct(kind, *pair) for pair in read_pairs(match[2] or "")] or [
                NamedAct(kind)
            ]
        if len(acts) > MOST_ACTS:
            raise ValueError(f"has more than the limit of {MOST_ACTS:,} acts")
    return tuple(acts)


def read_pairs(text: str) -> list[tuple[str, str | None]]:
    """`city="Oslo", date` is a subject with a value and one without."""
    text, position, pairs = text.strip(), 0, []
    while position < len(text):
        if not (match := _PAIR.match(text, position)):
            raise ValueError(f'cannot read {shorten(text)}; write it like: city="Oslo", day=Monday')
        pairs.append((_unquoted(match[1]), match[2] and composed(_unquoted(match[2]))))
        position = match.end()
    return pairs


def write_acts(acts: Iterable[NamedAct]) -> str:
    return " ".join(map(_written, acts))


@functools.lru_cache(maxsize=100_000)
def _written(act: NamedAct) -> str:
    if act.subject is None:
        return act.kind if act.kind in _USUAL else f"{act.kind}()"
    if re.fullmatch(r"\w([\w .\-]*\w)?", act.subject):
        return str(act)
    return str(NamedAct(act.kind, json.dumps(act.subject, ensure_ascii=False), act.value))


def _unquoted(word: str) -> str:
    if word[0] == '"':
        try:
            return str(json.loads(word, strict=False).encode().decode())  # no half characters
        except ValueError:
            raise ValueError(f"in {shorten(word)}, write a backslash as \\\\") from None
    return word[1:-1] if re.fullmatch(_QUOTED, word) else word.strip()

"""DSTC2's layout: a folder for each call, and lists that say which calls are in a split."""

import dataclasses
import os
from collections.abc import Callable, Container, Iterator
from pathlib import Path, PurePosixPath
from typing import TypeVar

from dialogsim.domains.mistakes import InputError, advice, shorten, spelling
from dialogsim.logs import dstc2
from dialogsim.logs.calls import Call
from dialogsim.logs.problems import Problems
from dialogsim.logs.sources import Source, on_disk

Parsed = TypeVar("Parsed")

_Entry = tuple[str, ...]  # of a list: the last steps of the path to a call

LOG, LABELS = "log.json", "label.json"


def split_name(typed: str) -> str:
    """`dev`, `dstc2_dev` and `dstc2_dev.flist` are the same."""
    return spelling(PurePosixPath(typed).name).removesuffix(".flist").removeprefix("dstc2_")


class Release:
    """Takes files as they come, because a compressed archive is quick only in its own order."""

    def __init__(self, root: Path, split: str | None) -> None:
        self.root, self.split = root, split and split_name(split)
        self.logs: dict[PurePosixPath, Call | InputError] = {}
        self.labels: dict[PurePosixPath, dstc2.Labels | InputError] = {}
        self.lists: dict[str, dict[_Entry, str]] = {}  # each entry's place
        self.has_calls = False
        self.own_list = bool(split and split.endswith(".flist") and Path(split).is_file())
        if split and self.own_list:
            self._take_list(on_disk(Path(split)))
        elif root.is_dir():
            for path in _lists_near(root):
                self._take_list(on_disk(path))

    def take(self, source: Source) -> None:
        name, folder = source.path.name, source.path.parent
        if name.endswith(".flist") and not self.own_list:
            self._take_list(source)
        elif name in (LOG, LABELS):
            self.has_calls = True
            if self.split in self.lists and not _entry(folder, self.lists[self.split or ""]):
                return
            if name == LOG:
                self.logs[folder] = _attempt(dstc2.read_log, source)
            else:
                self.labels[folder] = _attempt(dstc2.read_labels, source)

    def calls(self, problems: Problems) -> Iterator[Call]:
        """In the order of the lists, which the challenge's own scorer expects."""
        if self.split and self.split not in self.lists:
            hint = advice(self.split, sorted(self.lists))
            raise InputError(
                f"{self.root}: has no list of calls named {shorten(self.split)}; {hint}"
            )
        listed: dict[_Entry, tuple[int, str | None]] = {}
        for split in [self.split] if self.split else sorted(self.lists, reverse=True):
            for entry in self.lists[split]:
                listed.setdefault(entry, (len(listed), split))
        folders = self.logs.keys() | self.labels.keys()
        if self.split:
            folders = {folder for folder in folders if _entry(folder, listed)}
            problems.add(*self._missing(folders))
        ranked = ((listed.get(_entry(each, listed), (len(listed), None)), each) for each in folders)
        for (_, split_of_call), folder in sorted(ranked):
            try:
                yield dataclasses.replace(self._call(folder), split=split_of_call)
            except InputError as error:
                problems.add(*error.mistakes)

    def _call(self, folder: PurePosixPath) -> Call:
        log, labels = self.logs.get(folder), self.labels.get(folder)
        if log is None:
            raise InputError(f"{folder / LABELS}:1: has no {LOG} beside it")
        if isinstance(log, InputError) or isinstance(labels, InputError):
            raise InputError(*(str(each) for each in (log, labels) if isinstance(each, InputError)))
        return log if labels is None else dstc2.labelled(log, labels, str(folder / LABELS))

    def _missing(self, folders: set[PurePosixPath]) -> Iterator[str]:
        """A list names calls as `group/call`. Those of other groups are not missing from one."""
        entries, group = self.lists[self.split or ""], self.root.resolve().name
        found = {_entry(folder, entries) for folder in folders}
        within = {entry: place for entry, place in entries.items() if group in entry[-2:]}
        for entry, place in (within or entries).items():
            if entry not in found:
                yield f"{place} is listed, and is not in {self.root}"

    def _take_list(self, source: Source) -> None:
        lines = source.read().decode("utf-8-sig", "replace").replace("\\", "/").splitlines()
        self.lists[split_name(source.path.name)] = {
            PurePosixPath(entry).parts: f"{source.path}:{number}: {entry}"
            for number, entry in enumerate(map(str.strip, lines), 1)
            if entry
        }


def _entry(folder: PurePosixPath, entries: Container[_Entry]) -> _Entry:
    steps = Path(os.path.abspath(folder)).parts  # noqa: PTH100 (a link keeps its own name)
    return next((steps[at:] for at in range(len(steps)) if steps[at:] in entries), ())


def _lists_near(root: Path) -> list[Path]:
    """The release keeps its lists in scripts/config, beside data/GROUP/CALL."""
    for folder in (root, *root.resolve().parents[:3]):
        if found := sorted(folder.glob("scripts/config/*.flist")):
            return found
    return []


def _attempt(read: Callable[[bytes, str], Parsed], source: Source) -> Parsed | InputError:
    """A broken call matters only if it is in the split, and the list may be still to come."""
    try:
        return read(source.read(), str(source.path))
    except InputError as error:
        return error

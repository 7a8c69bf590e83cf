"""A classroom on either engine, with the arrays through which it is driven."""

from __future__ import annotations

import dataclasses
import functools
import logging
from collections.abc import Callable
from typing import Any

import numpy as np

from dialogsim.domains.mistakes import InputError
from dialogsim.engines.choice import COMPILING
from dialogsim.engines.switchboard import tables_of
from dialogsim.learning.classroom import (
    CALL_FEATURES,
    SLOT_FEATURES,
    Classroom,
    Desk,
    Outcome,
    Reward,
)
from dialogsim.learning.open_frame import OpenFrame, OpenManager
from dialogsim.plugins.plugging import plug_in
from dialogsim.point import Point

MOST_WORDS = 2**29  # of all the desks together


class Lessons:
    def __init__(self, point: Point, reward: Reward, desks: int, is_compiled: bool) -> None:
        slots = len(point.domain.slots)
        self.moves = np.zeros((desks, slots), np.int64)
        self.observations = np.zeros((desks, slots * len(SLOT_FEATURES) + len(CALL_FEATURES)))
        self.outcomes = np.zeros((len(Outcome), desks))
        arrays: dict[str, Any] = {
            name: getattr(self, name).reshape(-1) for name in ("moves", "observations", "outcomes")
        }
        self.play: Callable[[int, int, bool], None]
        if is_compiled:
            self._compile(point, Classroom(reward), desks, arrays)
        else:
            self.play = Classroom(reward, [_desk(point) for _ in range(desks)], **arrays).play

    def _compile(self, point: Point, room: Classroom, desks: int, arrays: dict[str, Any]) -> None:
        from dialogsim.engines.lowering.entry import compiled_play
        from dialogsim.engines.lowering.image import Image, Memory

        image = Image(_desk(point), [room, *tables_of(point.domain)])
        if desks > (most := MOST_WORDS // (len(image.words) - image.root)):
            raise InputError(f"num_envs: at most {most:,} calls of this study fit in memory")
        self.memory = Memory(image, desks)
        self.memory.attach(room, desks=self.memory.roots, **arrays)
        warn = functools.partial(logging.getLogger("dialogsim").warning, COMPILING)
        self.play = functools.partial(compiled_play(Classroom, warn), self.memory.address(room))


def _desk(point: Point) -> Desk:
    dialogue: Any = point.new_dialogue()
    plug_in(dialogue, point)
    usual = dialogue.manager
    fields = {each.name: getattr(usual, each.name) for each in dataclasses.fields(usual)}
    fields["strategy"] = OpenFrame.like(usual.strategy)
    dialogue.manager = OpenManager(**fields)
    return Desk(dialogue)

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
from dialogsim.engines.constants import constants_in
from dialogsim.learning.classroom import (
    CALL_FEATURES,
    SLOT_FEATURES,
    Classroom,
    Outcome,
    Pupil,
    Reward,
)
from dialogsim.learning.open_frame import OpenFrame, OpenManager
from dialogsim.plugins.plugging import plug_in
from dialogsim.point import Point

MOST_WORDS = 2**29  # of all the pupils together


class Lessons:
    def __init__(self, point: Point, reward: Reward, pupils: int, is_compiled: bool) -> None:
        slots = len(point.domain.slots)
        self.moves = np.zeros((pupils, slots), np.int64)
        self.observations = np.zeros((pupils, slots * len(SLOT_FEATURES) + len(CALL_FEATURES)))
        self.outcomes = np.zeros((len(Outcome), pupils))
        arrays: dict[str, Any] = {
            name: getattr(self, name).reshape(-1) for name in ("moves", "observations", "outcomes")
        }
        self.play: Callable[[int, int, bool], None]
        if is_compiled:
            self._compile(point, Classroom(reward), pupils, arrays)
        else:
            self.play = Classroom(reward, [_pupil(point) for _ in range(pupils)], **arrays).play

    def _compile(self, point: Point, room: Classroom, pupils: int, arrays: dict[str, Any]) -> None:
        from dialogsim.engines.lowering.entry import compiled_play
        from dialogsim.engines.lowering.image import Image, Memory

        pupil = _pupil(point)
        image = Image(pupil, [room, *constants_in(pupil)])
        if pupils > (most := MOST_WORDS // (len(image.words) - image.root)):
            raise InputError(f"num_envs: at most {most:,} calls of this study fit in memory")
        self.memory = Memory(image, pupils)
        self.memory.attach(room, pupils=self.memory.roots, **arrays)
        warn = functools.partial(logging.getLogger("dialogsim").warning, COMPILING)
        self.play = functools.partial(compiled_play(Classroom, warn), self.memory.address(room))


def _pupil(point: Point) -> Pupil:
    dialogue: Any = point.new_dialogue()
    plug_in(dialogue, point)
    usual = dialogue.manager
    fields = {each.name: getattr(usual, each.name) for each in dataclasses.fields(usual)}
    fields["strategy"] = OpenFrame.like(usual.strategy)
    dialogue.manager = OpenManager(**fields)
    return Pupil(dialogue)

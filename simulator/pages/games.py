"""Calls that people play on the page. Each waits for its answers in a thread of its own."""

from __future__ import annotations

import queue
import threading
from collections.abc import Sequence

from dialogsim.domains.mistakes import InputError
from dialogsim.pages.playing import Situation, play_point
from dialogsim.point import Point
from dialogsim.results.transcript import NamedAct, Transcript

HANG_UP = [NamedAct("hang_up")]


class Game:
    def __init__(self, point: Point, noise: bool, index: int | None) -> None:
        self.point, self.lock = point, threading.Lock()
        self.answers: queue.SimpleQueue[Sequence[NamedAct]] = queue.SimpleQueue()
        self.news: queue.SimpleQueue[Situation | Transcript | Exception] = queue.SimpleQueue()
        self.now: Situation | Transcript | None = None
        threading.Thread(target=self._play, args=(noise, index), daemon=True).start()
        self._wait()

    def say(self, acts: Sequence[NamedAct]) -> None:
        with self.lock:
            if not isinstance(self.now, Situation):
                raise InputError("this call is over; start another")
            self.answers.put(self.now.checked(acts))
            self._wait()

    def abandon(self) -> None:
        self.answers.put(HANG_UP)

    def _wait(self) -> None:
        news = self.news.get()
        if isinstance(news, Exception):
            self.now = None
            raise news
        self.now = news

    def _play(self, noise: bool, index: int | None) -> None:
        def answer(situation: Situation) -> Sequence[NamedAct]:
            self.news.put(situation)
            return self.answers.get()

        try:
            self.news.put(play_point(self.point, answer, noise, index))
        except Exception as error:  # it is raised again for the request that waits
            self.news.put(error)

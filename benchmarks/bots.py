"""How much of a bot's own speed dialogsim can use."""

import contextlib
import subprocess
import sys
import time
from collections.abc import Iterator

import dialogsim

from engines import EXAMPLES
from timing import Effort, Row


@contextlib.contextmanager
def bot(thinking: float) -> Iterator[str]:
    command = [sys.executable, str(EXAMPLES / "bot.py"), "0", str(thinking)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def bots(effort: Effort) -> Iterator[Row]:
    """A bot that takes t seconds, with c conversations at once, can give c / t replies a second."""
    yield "Bot", "Measured"
    for thinking, concurrency, dialogues in ((0.02, 8, 600), (0.05, 64, 2000), (0, 8, 3000)):
        with bot(thinking) as url:
            changes = {"manager": {"bot": {"url": url, "concurrency": concurrency}}}
            study = dialogsim.load("train", changes, trust=True)
            dialogsim.run(study, dialogues=1)
            start = time.process_time()
            run = dialogsim.run(study, dialogues=effort.of(dialogues, least=2))
            own, replies = time.process_time() - start, run.bots[0].replies
        figure = f"{replies / run.seconds:,.0f} replies/s"
        if thinking:
            figure += f", {replies / run.seconds * thinking / concurrency:.0%} of what it can give"
        figure += f"; {own / replies * 1000:.2f} ms of dialogsim's time each"
        yield f"{thinking * 1000:g} ms a reply, {concurrency} calls at once", figure

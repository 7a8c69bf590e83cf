import threading
import time

import pytest

from dialogsim.plugins.threads import Threads


def test_ctrl_c_reaches_a_busy_thread_and_drops_what_waits():
    started = threading.Event()

    def dawdle():
        started.set()
        for _ in range(2_000):
            time.sleep(0.01)

    with pytest.raises(KeyboardInterrupt), Threads(1) as threads:
        busy, waiting = threads.submit(dawdle), threads.submit(dawdle)
        started.wait()
        raise KeyboardInterrupt
    assert isinstance(busy.exception(), KeyboardInterrupt) and waiting.cancelled()

"""Workers in other processes: on this machine, or in a Dask cluster."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor

import loky

from dialogsim.domains.extras import require
from dialogsim.domains.mistakes import InputError


def processes(count: int) -> Executor:
    """Unlike multiprocessing, loky does not run the user's script again in each worker."""
    executor: Executor = loky.ProcessPoolExecutor(count, initializer=_serve, initargs=[os.getpid()])
    return executor


def _serve(parent: int) -> None:
    """In a worker: leave Ctrl-C to the parent, and end if it is killed."""

    def outlive_no_one() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # elsewhere an orphan keeps its parent's number
        threading.Thread(target=outlive_no_one, daemon=True).start()


@contextlib.contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    require("distributed", "dask")
    from distributed import Client

    try:
        client = Client(address, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers: {error}") from None
    with client:
        # Dask runs a job again when its worker dies, and a job gives the same outcome anywhere.
        yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 1)

"""Worker processes, kept for a while after a job. One that overruns is killed."""

import asyncio
import atexit
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, TypeVar

from rules.refusal import Refusal

if TYPE_CHECKING:
    from loky import ProcessPoolExecutor

T = TypeVar("T")
SUM_SECONDS = 10
KEPT_FOR = 600
MOST_CORES = 4
_idle: list["ProcessPoolExecutor"] = []  # of one process each, so that a kill costs no other job


class TooSlow(Refusal):
    def __init__(self) -> None:
        super().__init__("Essa conta demoraria demais. Use menos dados, ou dados menores.")


def cores() -> int:
    from loky import cpu_count  # it knows a container's share

    return min(MOST_CORES, int(cpu_count()))


async def compute(function: Callable[..., T], *args: object, seconds: float = SUM_SECONDS) -> T:
    worker = _idle.pop() if _idle else await asyncio.to_thread(_new_worker)
    job: Future[T] | None = None
    try:
        async with asyncio.timeout(seconds):
            job = await asyncio.to_thread(worker.submit, function, *args)
            assert job
            return await asyncio.wrap_future(job)
    except TimeoutError:
        raise TooSlow from None
    finally:
        if job and job.done() and not job.cancelled() and _is_an_answer(job.exception()):
            _idle.append(worker)
        else:
            worker.shutdown(wait=False, kill_workers=True)


def _is_an_answer(error: BaseException | None) -> bool:
    return error is None or isinstance(error, Refusal)


def _new_worker() -> "ProcessPoolExecutor":
    """Unlike the standard library's, loky's processes do not run the main script again."""
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(1, timeout=KEPT_FOR, initializer=_settle_in, initargs=[os.getpid()])


@atexit.register
def _dismiss() -> None:
    """Left to the interpreter's own clean-up, they would end in a traceback."""
    while _idle:
        _idle.pop().shutdown()


def _settle_in(parent: int) -> None:
    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(0)

    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=leave_with_parent, daemon=True).start()

"""The worker process and its jobs. It reads one job from its parent and writes back values."""

import os
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

from rules.refusal import Refusal

T = TypeVar("T")
HEADER = 8


def once(function: Callable[..., T], *args: object) -> Iterator[T]:
    yield function(*args)


def sampled(seconds: float, function: Callable[..., Iterator[T]], *args: object) -> Iterator[T]:
    """One of the function's values every so often, and always its last."""
    due = time.monotonic() + seconds
    pending = []
    for value in function(*args):
        pending = [value]
        if time.monotonic() >= due:
            due += seconds
            yield pending.pop()
    yield from pending


def _send(value: object) -> None:
    data = pickle.dumps(value)
    sys.stdout.buffer.write(len(data).to_bytes(HEADER) + data)
    sys.stdout.buffer.flush()


def _serve() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    job, args = pickle.load(sys.stdin.buffer)
    try:
        for value in job(*args):
            _send(value)
    except Refusal as refusal:
        _send(refusal)


if __name__ == "__main__":
    _serve()

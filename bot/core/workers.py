"""Long sums run in a process of their own, where they cannot delay anybody's answer."""

import asyncio
import os
import pickle
import sys
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from bot import jobs
from rules.refusal import Refusal

T = TypeVar("T")
MOST_AT_ONCE = {"simulação": 2, "conta": 4, "importação": 4, "exportação": 2}
SUM_SECONDS = 10


class Workers:
    def __init__(self) -> None:
        self._running: set[tuple[str, str]] = set()

    @contextmanager
    def slot(self, kind: str, person: str) -> Iterator[None]:
        """One of each kind for a person, and a few for everybody."""
        if (kind, person) in self._running:
            raise Refusal(f"Sua {kind} anterior ainda não terminou. Espere por ela.")
        if sum(each == kind for each, _ in self._running) >= MOST_AT_ONCE[kind]:
            raise Refusal(
                f"Só faço {MOST_AT_ONCE[kind]} dessas de cada vez, e estão todas em andamento. "
                "Tente de novo em instantes."
            )
        self._running.add((kind, person))
        try:
            yield
        finally:
            self._running.discard((kind, person))


async def compute(function: Callable[..., T], *args: Any) -> T:
    values: AsyncGenerator[T, None] = stream(SUM_SECONDS, jobs.once, function, *args)
    async with aclosing(values):
        async for value in values:
            return value
    raise Refusal("Essa conta demoraria demais. Use menos dados, ou dados menores.")


async def stream(
    seconds: float, job: Callable[..., Iterator[T]], *args: Any
) -> AsyncGenerator[T, None]:
    """Each value that the job yields, until it ends or its time does."""
    pipe = asyncio.subprocess.PIPE
    end = asyncio.get_running_loop().time() + seconds
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        "-P",
        "-m",
        "bot.jobs",
        stdin=pipe,
        stdout=pipe,
        env=os.environ | {"PYTHONPATH": str(Path(jobs.__file__).parents[1])},
    )
    assert process.stdin and process.stdout
    try:
        process.stdin.write(pickle.dumps((job, args)))
        process.stdin.close()
        while True:
            async with asyncio.timeout_at(end):
                length = int.from_bytes(await process.stdout.readexactly(jobs.HEADER))
                value = pickle.loads(await process.stdout.readexactly(length))
            if isinstance(value, Refusal):
                raise value
            yield value
    except TimeoutError:
        pass
    except asyncio.IncompleteReadError:
        if await process.wait():
            raise RuntimeError(f"{job.__name__} failed") from None
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()

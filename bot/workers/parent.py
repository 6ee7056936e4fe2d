"""Starts a worker process, and reads its values back."""

import asyncio
import os
import pickle
import sys
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing, suppress
from pathlib import Path
from typing import TypeVar

from bot.workers import child
from rules.refusal import Refusal

T = TypeVar("T")
SUM_SECONDS = 10


async def compute(function: Callable[..., T], *args: object) -> T:
    values: AsyncGenerator[T, None] = stream(SUM_SECONDS, child.once, function, *args)
    async with aclosing(values):
        async for value in values:
            return value
    raise Refusal("Essa conta demoraria demais. Use menos dados, ou dados menores.")


async def stream(
    seconds: float, job: Callable[..., Iterator[T]], *args: object
) -> AsyncGenerator[T, None]:
    """Each value that the job yields, until it ends or its time does."""
    pipe = asyncio.subprocess.PIPE
    end = asyncio.get_running_loop().time() + seconds
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        "-P",
        "-m",
        child.__name__,
        stdin=pipe,
        stdout=pipe,
        env=os.environ | {"PYTHONPATH": str(Path(child.__file__).parents[2])},
    )
    assert process.stdin and process.stdout
    try:
        process.stdin.write(pickle.dumps((job, args)))
        process.stdin.close()
        while True:
            async with asyncio.timeout_at(end):
                length = int.from_bytes(await process.stdout.readexactly(child.HEADER))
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

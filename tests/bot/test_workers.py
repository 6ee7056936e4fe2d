import os
import time

import psutil
import pytest

from bot.workers import pool
from rules.names import clean_name
from rules.refusal import Refusal


async def test_a_worker_is_kept_after_an_answer_or_a_refusal_and_killed_when_it_overruns():
    pid = await pool.compute(os.getpid)
    with pytest.raises(Refusal, match="em branco"):
        await pool.compute(clean_name, " ")
    assert await pool.compute(os.getpid) == pid != os.getpid()
    worker = psutil.Process(pid)
    with pytest.raises(pool.TooSlow):
        await pool.compute(time.sleep, 600, seconds=0.2)
    assert await pool.compute(os.getpid) != pid
    assert psutil.wait_procs([worker], timeout=20)[1] == []

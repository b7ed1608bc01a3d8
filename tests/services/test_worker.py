import asyncio
import os
import sys
import time
from functools import partial

import pytest

from bot.dice import DiceError, parse
from bot.refusal import Refusal
from bot.services.worker import MEMORY, Workers


async def test_work_is_done_in_another_process_and_refusals_come_back():
    assert await Workers().run(1, os.getpid) != os.getpid()
    with pytest.raises(DiceError):
        await Workers().run(1, partial(parse, "2d"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX process groups")
async def test_ctrl_c_at_the_bots_terminal_does_not_reach_a_job():
    assert await Workers().run(1, os.getpgrp) != os.getpgrp()


async def test_a_job_past_its_time_is_stopped_and_its_user_has_only_one():
    workers = Workers(seconds=0.5)
    slow = asyncio.create_task(workers.run(1, partial(time.sleep, 60)))
    await asyncio.sleep(0)
    with pytest.raises(Refusal, match="still being worked out"):
        await workers.run(1, os.getpid)
    with pytest.raises(Refusal, match="too large"):
        await slow


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
async def test_a_job_past_its_memory_is_refused():
    with pytest.raises(Refusal, match="too large"):
        await Workers().run(1, partial(bytearray, MEMORY))

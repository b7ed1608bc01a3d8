import asyncio
import copy
import itertools
import operator
import os
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pytest

from bot.dice import DiceError, parse
from bot.odds.best import rank
from bot.odds.simulation import simulate
from bot.refusal import Refusal
from bot.services.worker import MEMORY, Workers
from tests.arena import Arena
from tests.stand_in.server import ROOT

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and /proc")

# The bot's part is played by a program of its own, so that all of its children are known.
OWNER = """
import asyncio, functools, os, sys
from bot.services.worker import Workers

async def main():
    workers = Workers(idle_seconds={idle_seconds})
    await workers.run(1, functools.partial(exec, {job!r}))
    await asyncio.to_thread(sys.stdin.readline)
    print(await workers.run(1, int), flush=True)

asyncio.run(main())
"""


@pytest.fixture
async def workers():
    workers = Workers()
    yield workers
    await workers.close()


def start_owner(job, idle_seconds=60):
    program = OWNER.format(job=job, idle_seconds=idle_seconds)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", program], cwd=ROOT, text=True, **pipes)


def children(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for path in lists for child in path.read_text().split()]


def is_running(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def wait_for_end(pids):
    for _ in range(1000):
        if not any(map(is_running, pids)):
            return
        time.sleep(0.01)
    for pid in filter(is_running, pids):
        os.kill(pid, signal.SIGKILL)
    pytest.fail("A process was left running.")


async def test_jobs_reuse_one_other_process_and_their_errors_come_back(workers):
    first = await workers.run(1, os.getpid)
    assert first != os.getpid()
    with pytest.raises(DiceError):
        await workers.run(1, partial(parse, "2d"))
    with pytest.raises(ZeroDivisionError):
        await workers.run(1, partial(divmod, 1, 0))
    assert await workers.run(2, os.getpid) == first
    assert not await workers.run(1, partial(eval, "'matplotlib' in __import__('sys').modules"))


async def test_two_jobs_run_at_once_and_the_line_has_a_limit(workers):
    jobs = [asyncio.create_task(workers.run(user, os.getpid)) for user in range(20)]
    await asyncio.sleep(0)
    with pytest.raises(Refusal, match="Many people"):
        await workers.run(20, os.getpid)
    assert len(set(await asyncio.gather(*jobs))) == 2


async def test_parts_use_both_workers_but_give_way_to_another_user(workers):
    other_is_done = threading.Event()

    def calculate(mapper):
        return list(mapper(operator.call, [os.getpid] * 3))

    def endless(mapper):
        return any(other_is_done.is_set() for _ in mapper(int, itertools.count()))

    first, second, third = await workers.run_in_parts(1, calculate, tuple)
    assert first == third != second
    running = asyncio.create_task(workers.run_in_parts(1, endless, bool))
    await asyncio.sleep(0.05)
    try:
        assert await asyncio.wait_for(workers.run(2, os.getpid), 20) == second
    finally:
        other_is_done.set()
        await running


async def test_a_refusal_in_one_part_comes_back(workers):
    with pytest.raises(DiceError):
        await workers.run_in_parts(1, lambda mapper: list(mapper(parse, ["2d6", "2d"])), len)


async def test_sharing_a_simulation_does_not_change_its_result(workers):
    fight = Arena("hp").pc("Mira").npc("Orc").npc("Gnoll", hp=2).next(6, 1).fight
    for calculate in partial(simulate, fight, fights=250), partial(rank, fight, "Mira", fights=50):
        assert await workers.run_in_parts(1, calculate, copy.copy) == calculate()


async def test_a_job_past_its_time_is_stopped_and_its_user_has_only_one():
    workers = Workers(seconds=1)
    slow = asyncio.create_task(workers.run(1, partial(time.sleep, 60)))
    await asyncio.sleep(0)
    with pytest.raises(Refusal, match="still being worked out"):
        await workers.run(1, os.getpid)
    with pytest.raises(Refusal, match="too large"):
        await slow
    assert await workers.run(1, int) == 0
    await workers.close()


@on_linux
async def test_a_job_past_its_memory_is_refused_and_the_next_has_a_new_process(workers):
    first = await workers.run(1, os.getpid)
    with pytest.raises(Refusal, match="too large"):
        await workers.run(1, partial(bytearray, MEMORY))
    assert await workers.run(1, os.getpid) != first


@on_linux
@pytest.mark.parametrize("pause", [0, 0.3], ids=["unnoticed", "noticed"])
async def test_a_worker_that_dies_between_jobs_is_replaced(workers, pause):
    first = await workers.run(1, os.getpid)
    os.kill(first, signal.SIGKILL)
    wait_for_end([first])
    await asyncio.sleep(pause)
    assert await workers.run(1, os.getpid) != first


@on_linux
async def test_a_worker_never_has_the_secrets(workers, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "a-secret")
    monkeypatch.setenv("DATABASE_URL", "a-secret")
    monkeypatch.setenv("HARMLESS", "passed-on")
    environment = await workers.run(1, Path("/proc/self/environ").read_bytes)
    assert b"passed-on" in environment
    assert b"a-secret" not in environment


async def test_ctrl_c_does_not_stop_a_job(workers):
    assert await workers.run(1, partial(signal.raise_signal, signal.SIGINT)) is None


@on_linux
def test_idle_workers_leave_no_process_and_start_again():
    with start_owner("import time; print(flush=True); time.sleep(0.5)", idle_seconds=0.1) as owner:
        owner.stdout.readline()
        started = children(owner.pid)
        assert started
        wait_for_end(started)
        assert not any(map(is_running, children(owner.pid)))
        assert owner.communicate("\n", timeout=30) == ("0\n", "")


@on_linux
def test_a_busy_worker_ends_when_the_bot_is_killed():
    # This sum is one call to C, during which no other thread of the worker can run.
    with start_owner("print(flush=True); sum(range(10**12))") as owner:
        owner.stdout.readline()
        started = children(owner.pid)
        owner.kill()
        assert started
        wait_for_end(started)


@pytest.mark.parametrize("start", ["module", "script"])
def test_workers_start_under_each_way_to_run_the_bot(start, tmp_path):
    script = tmp_path / "swordbreaker"
    script.write_text("from bot.cli import main\nif __name__ == '__main__':\n    exit(main())\n")
    done = subprocess.run(
        [sys.executable, *(["-m", "bot"] if start == "module" else [script]), "play", "--json"],
        input="gm: /odds roll dice:2d6 target:7\n",
        env=os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "58.33%" in done.stdout
    assert "Traceback" not in done.stderr
    assert "leaked" not in done.stderr

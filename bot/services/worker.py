"""Run heavy jobs in other processes, with limits on time and memory, while the bot goes on."""

import asyncio
import ctypes
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from asyncio import run_coroutine_threadsafe
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import asynccontextmanager, suppress
from functools import partial
from multiprocessing import resource_tracker
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

from bot.refusal import Refusal

log = logging.getLogger(__name__)

T = TypeVar("T")
Result = TypeVar("Result")

SECONDS = 20
MEMORY = 1024**3
IDLE_SECONDS = 300
_WORKERS, _MOST_USERS = 2, 20
_PR_SET_PDEATHSIG = 1

_open_pools: set[ProcessPool] = set()


class Workers:
    """Two worker processes. Each starts when it is first needed and stops when it is idle."""

    def __init__(self, seconds: float = SECONDS, idle_seconds: float = IDLE_SECONDS) -> None:
        self._users: set[int] = set()
        self._all = [_Worker(seconds, idle_seconds) for _ in range(_WORKERS)]
        # The worker that was used last is used next, because it has already done its imports.
        self._free = asyncio.LifoQueue[_Worker]()
        for worker in self._all:
            self._free.put_nowait(worker)

    async def run(self, user_id: int, job: Callable[[], T]) -> T:
        """Call `job` in a worker, and return its result or raise its exception.

        The job is pickled, so it must be a module's function or a `partial` of one. Each user
        may have only one job at a time.
        """
        async with self._turn(user_id) as worker:
            return await worker.run(job)

    async def run_in_parts(
        self, user_id: int, calculate: Callable[..., Result], present: Callable[[Result], T]
    ) -> T:
        """Return `present(calculate(mapper=...))`, using both workers while both are free.

        `calculate` runs in a thread of the bot, so it must hand all heavy work to `mapper`, which
        is like `map` but makes each call in a worker. `present` also runs in a worker.
        """
        loop = asyncio.get_running_loop()

        def mapper(function: Callable[[Any], Any], parts: Iterable[Any]) -> Iterator[Any]:
            jobs = (partial(function, part) for part in parts)
            while results := run_coroutine_threadsafe(self._run_next(worker, jobs), loop).result():
                yield from results

        async with self._turn(user_id) as worker:
            result = await asyncio.to_thread(calculate, mapper=mapper)
            return await worker.run(partial(present, result))

    async def close(self) -> None:
        """Stop the worker processes now."""
        await asyncio.gather(*(worker.stop() for worker in self._all))

    @asynccontextmanager
    async def _turn(self, user_id: int) -> AsyncIterator["_Worker"]:
        """Wait in line for a worker, and hold it until the block ends."""
        if user_id in self._users:
            raise Refusal("Your last request is still being worked out. Ask again when it is done.")
        if len(self._users) >= _MOST_USERS:
            raise Refusal("Many people are waiting for odds or imports. Try again in a minute.")
        self._users.add(user_id)
        try:
            worker = await self._free.get()
            try:
                yield worker
            finally:
                self._free.put_nowait(worker)
        finally:
            self._users.discard(user_id)

    async def _run_next(self, worker: "_Worker", jobs: Iterator[Callable[[], T]]) -> list[T]:
        """Run the next job in `worker`, and one more in each worker that nobody else is using."""
        borrowed = [self._free.get_nowait() for _ in range(self._free.qsize())]
        pairs = zip([worker, *borrowed], jobs, strict=False)
        tasks = [asyncio.create_task(runner.run(job)) for runner, job in pairs]
        try:
            # Even if one job fails, the others must end before their workers are given back.
            await asyncio.gather(*tasks, return_exceptions=True)
        finally:
            for spare in borrowed:
                self._free.put_nowait(spare)
        return [task.result() for task in tasks]


class _Worker:
    """A pool of one process. Pebble replaces the process if a job kills it or takes too long."""

    def __init__(self, seconds: float, idle_seconds: float) -> None:
        self._seconds, self._idle_seconds = seconds, idle_seconds
        self._pool: ProcessPool | None = None
        self._idle_timer: asyncio.TimerHandle | None = None

    async def run(self, job: Callable[[], T]) -> T:
        if self._idle_timer:
            self._idle_timer.cancel()
        try:
            try:
                return await self._submit(job)
            except BrokenProcessPool:
                # Pebble gives up the whole pool if its process dies between two jobs.
                await self.stop()
                return await self._submit(job)
        except (TimeoutError, ProcessExpired) as error:
            log.warning("A job was stopped in its worker: %r", error)
            raise Refusal(
                "That is too large for the limits on time and memory. Try something smaller."
            ) from None
        finally:
            self._idle_timer = asyncio.get_running_loop().call_later(
                self._idle_seconds, lambda: asyncio.create_task(self.stop())
            )

    async def stop(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            await _close_pool(pool)

    async def _submit(self, job: Callable[[], T]) -> T:
        self._pool = self._pool or _open_pool()
        if not self._pool.active:
            raise BrokenProcessPool
        future = self._pool.schedule(_call, [pickle.dumps(job)], timeout=self._seconds)
        result: T = await asyncio.wrap_future(future)
        return result


def _open_pool() -> ProcessPool:
    # A worker inherits this environment. The bot has already read its settings from it.
    for secret in ("DISCORD_TOKEN", "DATABASE_URL"):
        os.environ.pop(secret, None)
    # A forked process would have a copy of the bot's memory, with the same secrets in it.
    pool = ProcessPool(1, initializer=_prepare, context=multiprocessing.get_context("spawn"))
    _open_pools.add(pool)
    return pool


async def _close_pool(pool: ProcessPool) -> None:
    pool.stop()  # type: ignore[no-untyped-call]
    await asyncio.to_thread(pool.join)
    _open_pools.discard(pool)
    if not _open_pools and sys.platform != "win32":
        # multiprocessing starts a helper process of 12 MB, and has no public way to stop it.
        resource_tracker._resource_tracker._stop()  # type: ignore[attr-defined]


# The functions below run in the worker.


def _prepare() -> None:
    """Limit a new worker's memory, and make it end with the bot. Pebble makes it ignore Ctrl-C."""
    # Each of NumPy's threads would reserve memory that counts against the limit.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if sys.platform == "linux":
        # That thread cannot run while a job is inside one long call to C, so ask the kernel too.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if sys.platform != "win32":
        import resource

        os.nice(10)
        # macOS refuses this limit.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _call(pickled_job: bytes) -> Any:
    """Unpickle the job here, so that the time limit also covers the imports that it needs."""
    try:
        return pickle.loads(pickled_job)()
    except MemoryError:
        # Caches may hold on to the memory, so the next job must get a new process.
        os._exit(1)

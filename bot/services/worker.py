"""Heavy work in a process of its own, under caps, while the bot goes on answering."""

import asyncio
import os
import pickle
import subprocess
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TypeVar

from bot.refusal import Refusal

T = TypeVar("T")

SECONDS = 20
MEMORY = 1024**3
_AT_ONCE, _IN_LINE = 2, 20
_TOO_HEAVY = "That is too large to work out within the limits on time and memory. Try less."


class Workers:
    def __init__(self, seconds: float = SECONDS) -> None:
        self._seconds = seconds
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._users: set[int] = set()

    async def run(self, user_id: int, job: Callable[[], T]) -> T:
        """`job` must pickle: a module's function, or a `partial` of one."""
        if user_id in self._users:
            raise Refusal("Your last odds are still being worked out. Ask again when they arrive.")
        if len(self._users) >= _IN_LINE:
            raise Refusal("Many people are asking for odds just now. Try again in a minute.")
        self._users.add(user_id)
        try:
            async with self._slots:
                answer = await self._in_a_process(pickle.dumps(job))
        finally:
            self._users.discard(user_id)
        if isinstance(answer, Refusal):
            raise answer
        return answer  # type: ignore[return-value]

    async def _in_a_process(self, job: bytes) -> object:
        async with child_of(__name__) as process:
            try:
                out, errors = await asyncio.wait_for(process.communicate(job), self._seconds)
            except TimeoutError:
                raise Refusal(_TOO_HEAVY) from None
        if process.returncode:
            raise RuntimeError(f"The odds worker failed:\n{errors.decode(errors='replace')}")
        return pickle.loads(out)


@asynccontextmanager
async def child_of(module: str) -> AsyncIterator[asyncio.subprocess.Process]:
    """One of the bot's modules as a process, on pipes, which does not outlive the block."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", module),
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        env=_environment(),
        # Ctrl-C goes to a terminal's whole group, and the bot finishes the work in hand.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


def _environment() -> dict[str, str]:
    kept = {k: v for k, v in os.environ.items() if k not in ("DISCORD_TOKEN", "DATABASE_URL")}
    paths = [str(Path(__file__).parents[2]), *filter(None, [kept.get("PYTHONPATH")])]
    # NumPy's threads would each reserve memory that counts against the cap.
    return kept | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(paths)}


def _work() -> None:
    if sys.platform != "win32":
        import resource

        os.nice(10)
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS + 5, SECONDS + 5))
        # macOS refuses this one.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    try:
        answer = pickle.load(sys.stdin.buffer)()
    except Refusal as refusal:
        answer = refusal
    except MemoryError:
        answer = Refusal(_TOO_HEAVY)
    pickle.dump(answer, sys.stdout.buffer)


if __name__ == "__main__":
    _work()

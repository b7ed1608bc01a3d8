"""Set Swordbreaker up in .venv beside this file, and start it. Needs only Python 3.11+ and pip.

python3 launch.py play     the practice table
python3 launch.py test     the tests; further arguments go to pytest
python3 launch.py run      the bot, and likewise any other `swordbreaker` command
"""

from __future__ import annotations

import hashlib
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

NO_RELEASE = (
    "{0} has no release that installs on Python {python} on this system. Delete {venv}, and run "
    "this with an older Python, 3.11 or later."
)
# What pip says, and what that means. A network that is down also ends in "No matching
# distribution", so the order matters.
CAUSES = {
    r"No module named pip": "This Python has no pip. On Debian or Ubuntu, install python3-pip.",
    r"no such option: --python": "It needs pip 22.3 or newer. Upgrade pip.",
    r"No space left on device": "The disk is full.",
    r"Permission denied": "It may not write to {venv}, or to pip's cache.",
    r"CERTIFICATE_VERIFY_FAILED": (
        "pip does not trust the package index's certificate. On macOS, run Install "
        "Certificates.command in Python's folder; behind a proxy, set PIP_CERT."
    ),
    r"connection broken by|Read timed out": "pip cannot reach its index. Check the network.",
    r"Failed (?:building wheel for|to build) '?(?!installable)([\w.-]+)": NO_RELEASE,
    r"No matching distribution found for ([\w.-]+)": NO_RELEASE,
    r"Package '([\w.-]+)' requires a different Python": NO_RELEASE,
}


def extras_for(command: str) -> list[str]:
    """No more than the command needs, since each package is one more that can fail to install."""
    if command == "play":
        return ["play"]
    if command == "test":
        return ["test", "postgres"] if os.environ.get("TEST_POSTGRES_URL") else ["test"]
    uses_database = command in ("run", "doctor", "backup")
    return ["postgres"] if command == "move-database" or (uses_database and on_postgres()) else []


def on_postgres() -> bool:
    if url := os.environ.get("DATABASE_URL"):
        return url.strip().startswith("postgres")
    try:
        settings = Path(".env").read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return False
    return bool(re.search(r"""(?m)^\s*(export\s+)?DATABASE_URL\s*=\s*["']?postgres""", settings))


def cause_of(output: str) -> str:
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    for pattern, cause in CAUSES.items():
        if found := re.search(pattern, output):
            return cause.format(*found.groups(), python=python, venv=VENV)
    return "pip's own words are above."


def set_up(extras: list[str]) -> None:
    """Once for each version of pyproject.toml."""
    stamps = [VENV / f"installed-{part}" for part in ("bot", *extras)]
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and all(it.exists() and it.read_text() == wanted for it in stamps):
        return
    print(f"Installing into {VENV}. This happens once, and takes a minute.", file=sys.stderr)
    if not PYTHON.exists():
        try:
            venv.create(VENV, clear=True, symlinks=os.name != "nt")
        except OSError as error:
            sys.exit(f"The install failed. {VENV} cannot be made: {error.strerror}.")
    # This Python's own pip does the work, since Debian's venv comes without one.
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--python", str(PYTHON)]
    project = f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT)
    done = subprocess.run(
        [*pip, "install", "--prefer-binary", "--editable", project],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode:
        last_words = "\n".join(done.stdout.splitlines()[-30:])
        sys.exit(f"{last_words}\n\nThe install failed. {cause_of(done.stdout)}")
    for stamp in stamps:
        stamp.write_text(wanted)


def main(command: str = "--help", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Swordbreaker needs Python 3.11 or newer.")
    set_up(extras_for(command))
    if command == "test":
        os.chdir(ROOT)
        in_parallel = ["-n", "auto", "--maxprocesses=4", "--dist=worksteal"]
        line = [str(PYTHON), "-m", "pytest", "-q", *in_parallel, *arguments]
    else:
        line = [str(PYTHON), "-m", "bot", command, *arguments]
    if os.name != "nt":
        # The bot takes this process's place, so that signals reach it.
        os.execv(line[0], line)
    child = subprocess.Popen(line)
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:
            # The bot got that Ctrl-C too, and is finishing the commands in hand.
            continue


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

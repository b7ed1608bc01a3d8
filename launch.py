"""Set Swordbreaker up in .venv beside this file, and start it.

This needs only Python 3.11 or newer, and pip 22.3 or newer.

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


def extras_for(command: str) -> list[str]:
    """Return only the extras that the command needs, since any package can fail to install."""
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


def set_up(extras: list[str]) -> None:
    """Install the project and its extras, unless that was done since pyproject.toml changed."""
    stamps = [VENV / f"installed-{part}" for part in ("bot", *extras)]
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and all(file.exists() and file.read_text() == wanted for file in stamps):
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
    # pip writes to stderr, so that stdout holds only the output of the command itself.
    install = [*pip, "install", "--prefer-binary", "--editable", project]
    if subprocess.run(install, stdout=sys.stderr).returncode:
        sys.exit("\nThe install failed. pip's own messages above say why.")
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
            # The bot got that Ctrl-C too, and is finishing the commands that are running.
            continue


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

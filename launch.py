"""Set Swordbreaker up in .venv beside this file, and start it. Needs only Python 3.11+ and pip.

python3 launch.py play     the practice table
python3 launch.py test     the tests; further arguments go to pytest
python3 launch.py run      the bot, and likewise any other `swordbreaker` command
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extras: str) -> None:
    """Once for each version of pyproject.toml."""
    stamp = VENV / f"installed-{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {VENV}. This happens once, and takes a minute.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(VENV, symlinks=os.name != "nt")
    # This Python's own pip does the work, since Debian's venv comes without one.
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--python", str(PYTHON)]
    install = [*pip, "install", "--quiet", "--editable", f"{ROOT}[{extras}]"]
    if subprocess.call(install, stdout=sys.stderr):
        sys.exit("The install failed. It needs pip 22.3 or newer, and the network.")
    stamp.write_text(wanted)


def main(command: str = "--help", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Swordbreaker needs Python 3.11 or newer.")
    if command == "test":
        set_up("test")
        os.chdir(ROOT)
        line = [str(PYTHON), "-m", "pytest", "-q", "-n", "auto", "--maxprocesses=4", *arguments]
    else:
        set_up("play,postgres")
        line = [str(PYTHON), "-m", "bot", command, *arguments]
    if os.name != "nt":
        # The bot takes this process's place, so that signals reach it.
        os.execv(line[0], line)
    return subprocess.call(line)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

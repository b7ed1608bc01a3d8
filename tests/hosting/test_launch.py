"""`launch.py`"""

import pytest

import launch


@pytest.mark.parametrize(
    ("command", "settings", "extras"),
    [
        ("run", "#DATABASE_URL=postgresql://me@host/bot", []),
        ("run", "DISCORD_TOKEN=x\nDATABASE_URL='postgres://me@host/bot'", ["postgres"]),
        ("roll", "DATABASE_URL=postgresql://me@host/bot", []),
        ("move-database", "", ["postgres"]),
        ("play", "", ["play"]),
    ],
)
def test_only_what_a_command_needs_is_installed(command, settings, extras, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DATABASE_URL", raising=False)
    (tmp_path / ".env").write_text(settings)
    assert launch.extras_for(command) == extras


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("  ERROR: Failed building wheel for av\nFailed to build av", "av has no release"),
        ("ERROR: No matching distribution found for msgspec<1,>=0.19", "msgspec has no release"),
        (
            "WARNING: Retrying (Retry(total=4)) after connection broken by 'NewConnectionError'\n"
            "ERROR: No matching distribution found for hatchling>=1.25",
            "Check the network",
        ),
        ("no such option: --python", "pip 22.3"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("Something else", "own words are above"),
    ],
)
def test_a_failed_install_names_its_cause(output, cause):
    assert cause in launch.cause_of(output)

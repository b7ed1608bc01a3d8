"""Tests of `launch.py`, which installs the project and starts it."""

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


def test_a_failed_install_shows_what_pip_said(tmp_path, monkeypatch, capfd):
    # `python -m pip` finds this file first, so no package index is asked.
    (tmp_path / "pip.py").write_text("print('No space left on device'); raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(launch, "VENV", tmp_path)
    monkeypatch.setattr(launch, "PYTHON", tmp_path / "pip.py")
    with pytest.raises(SystemExit, match="install failed"):
        launch.set_up([])
    assert "No space left on device" in capfd.readouterr().err
    assert not list(tmp_path.glob("installed-*"))

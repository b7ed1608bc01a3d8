"""Save the names of members and channels in a file, because the database has only their ids."""

import logging
from pathlib import Path

import msgspec

from bot.practice.server import Server

log = logging.getLogger(__name__)


class _Names(msgspec.Struct):
    members: list[str]
    channels: dict[str, list[str]]
    """This maps each channel's name to the names of its threads."""


class NamesFile:
    def __init__(self, server: Server, database: Path) -> None:
        self._server = server
        self._path = database.with_name(f"{database.name}.names.json")
        self._saved = self._names()

    def load(self) -> None:
        try:
            names = msgspec.json.decode(self._path.read_bytes(), type=_Names)
        except FileNotFoundError:
            return
        except (OSError, msgspec.MsgspecError) as error:
            log.error("%s cannot be read, so channels must be named again: %s", self._path, error)
            return
        for member in names.members:
            self._server.member(member)
        for name, threads in names.channels.items():
            channel = self._server.channel(name)
            for thread in threads:
                self._server.thread(channel, thread)
        self._saved = self._names()

    def save(self) -> None:
        if (names := self._names()) != self._saved:
            self._saved = names
            try:
                self._path.write_bytes(msgspec.json.encode(names))
            except OSError as error:
                log.error("%s cannot be written: %s", self._path, error.strerror)

    def _names(self) -> _Names:
        return _Names(
            [member.name for member in self._server.members.values()],
            {
                str(channel.name): [str(thread.name) for thread in threads]
                for channel, threads in self._server.layout()
            },
        )

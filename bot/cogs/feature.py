"""How a cog declares its slash commands and clicks, so that each passes through the desk."""

import functools
import inspect
import keyword
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeVar

import discord
from discord import app_commands
from discord.ext import commands
from msgspec import Struct

from bot.cogs.desk import Desk, Handler

H = TypeVar("H", bound=Handler)


class About(Struct, frozen=True):
    """An option. `kind` is for one that a handler takes through `**`."""

    description: str
    suggest: Callable[..., Any] | None = None
    kind: Any = None


def one_of(choices: tuple[str, ...]) -> Any:
    return Literal[choices]


class Feature(commands.Cog):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.database = desk.database
        for name, member in inspect.getmembers_static(type(self)):
            if click := getattr(member, "__click__", None):
                desk.clicks[click[0]] = getattr(self, name), click[1]


def click(verb: str, *, private: bool = False) -> Callable[[H], H]:
    """The handler gets the visit, the rest of the control's address, and any chosen values."""

    def mark(handler: H) -> H:
        handler.__click__ = verb, private  # type: ignore[attr-defined]
        return handler

    return mark


def slash(
    description: str,
    options: Mapping[str, About | str] | None = None,
    *,
    name: str | None = None,
    private: bool = False,
) -> Callable[[Handler], app_commands.Command[Any, ..., None]]:
    """The handler gets a visit in place of the interaction.

    Options that it does not name are optional, and reach its `**` only when they are given.
    """
    abouts = {
        f"{option}_" if keyword.iskeyword(option) else option: (
            About(about) if isinstance(about, str) else about
        )
        for option, about in (options or {}).items()
    }

    def declare(handler: Handler) -> app_commands.Command[Any, ..., None]:
        named = [
            p for p in inspect.signature(handler).parameters.values() if p.kind != p.VAR_KEYWORD
        ]
        extra = [
            inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=it.kind)
            for key, it in abouts.items()
            if key not in {parameter.name for parameter in named}
        ]
        optional = {parameter.name for parameter in extra}

        @functools.wraps(handler)
        async def callback(cog: Feature, interaction: discord.Interaction, **values: Any) -> None:
            given = {
                key.rstrip("_"): value
                for key, value in values.items()
                if value is not None or key not in optional
            }
            await cog.desk.serve(interaction, lambda it: handler(cog, it, **given), private=private)

        callback.__signature__ = inspect.Signature(named + extra)  # type: ignore[attr-defined]
        app_commands.describe(**{key: it.description for key, it in abouts.items()})(callback)
        app_commands.rename(**{key: key[:-1] for key in abouts if key.endswith("_")})(callback)
        suggestions = {key: it.suggest for key, it in abouts.items() if it.suggest}
        app_commands.autocomplete(**suggestions)(callback)
        return app_commands.Command(
            name=name or handler.__name__,
            description=description,
            callback=callback,
        )

    return declare

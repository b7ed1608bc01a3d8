"""How a cog declares its slash commands and clicks, so that each passes through the desk."""

import functools
import inspect
import keyword
from collections import ChainMap
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeVar

import discord
from discord import app_commands
from discord.ext import commands
from msgspec import Struct

from bot.cogs.framework.dispatcher import Dispatcher, Handler
from bot.cogs.framework.responder import Responder
from bot.cogs.framework.suggesting import Suggester, completer, read_labels

H = TypeVar("H", bound=Handler)


class About(Struct, frozen=True):
    """An option. `kind` is for one that a handler takes through `**`."""

    description: str
    suggest: Suggester | None = None
    kind: Any = None


def one_of(choices: tuple[str, ...]) -> Any:
    return Literal[choices]


class Feature(commands.Cog):
    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__()
        self.dispatcher = dispatcher
        self.database = dispatcher.database
        for name, member in ChainMap(*(dict(vars(it)) for it in type(self).__mro__)).items():
            if click := getattr(member, "__click__", None):
                dispatcher.clicks[click[0]] = getattr(self, name), click[1]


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
    A slow command is deferred privately if it is `private`, or names someone or something in the
    fight: a placeholder shows what was typed, which may be a secret. Its reply can still be public.
    """
    abouts = {
        f"{option}_" if keyword.iskeyword(option) else option: (
            About(about) if isinstance(about, str) else about
        )
        for option, about in (options or {}).items()
    }

    suggesters = {key.rstrip("_"): it.suggest for key, it in abouts.items() if it.suggest}
    about_fight = {option for option, it in suggesters.items() if it.looks_at_fight}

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

            async def work(responder: Responder) -> None:
                read = await read_labels(suggesters, cog.database, responder.caller, given)
                await handler(cog, responder, **read)

            discreet = private or any(given.get(option) for option in about_fight)
            await cog.dispatcher.serve(interaction, work, private=discreet)

        callback.__signature__ = inspect.Signature(named + extra)  # type: ignore[attr-defined]
        app_commands.describe(**{key: it.description for key, it in abouts.items()})(callback)
        app_commands.rename(**{key: key[:-1] for key in abouts if key.endswith("_")})(callback)
        suggestions = {
            key: completer(suggesters, key.rstrip("_")) for key, it in abouts.items() if it.suggest
        }
        app_commands.autocomplete(**suggestions)(callback)
        return app_commands.Command(
            name=name or handler.__name__,
            description=description,
            callback=callback,
        )

    return declare

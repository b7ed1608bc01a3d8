"""The base class of every cog, and the decorators that declare its commands and clicks."""

import functools
import inspect
import keyword
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar, TypeVarTuple

import discord
from discord import app_commands
from discord.ext import commands
from msgspec import Struct
from msgspec.structs import replace

from bot.cogs.framework.dispatcher import Dispatcher, Handler
from bot.cogs.framework.responder import ON_PARTY, Responder
from bot.cogs.framework.single_use import AskFirst, single_use
from bot.cogs.framework.suggesting import Suggester, completer, read_labels
from bot.dice import DiceSource
from bot.rules.actions import Action
from bot.services.caller import Caller
from bot.services.session import play
from bot.services.session.access import Access
from bot.services.session.sessions import Report, access_of
from bot.storage.database import Database
from bot.ui.kit.message import Button, Control

H = TypeVar("H", bound=Handler)
Arguments = TypeVarTuple("Arguments")


class About(Struct, frozen=True):
    """The description of an option, and where its suggestions come from."""

    description: str
    suggest: Suggester | None = None
    kind: Any = None
    """The option's type. It is needed only if the handler takes the option through `**`."""


def one_of(choices: tuple[str, ...]) -> Any:
    """Make the type of an option that offers these choices."""
    return Literal[choices]


class Feature(commands.Cog):
    """A cog of `@slash` and `@click` handlers. Any subclass under `bot.cogs` is installed."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__()
        self.dispatcher = dispatcher
        self.database = dispatcher.database
        for name, member in inspect.getmembers(type(self), inspect.isfunction):
            if declaration := getattr(member, "__click__", None):
                dispatcher.add_click(getattr(self, name), *declaration)
        group = self.app_command
        for command in group.walk_commands() if group else self.walk_app_commands():
            if isinstance(command, app_commands.Command):
                dispatcher.command_names.add(command.qualified_name)

    @property
    def dice(self) -> DiceSource:
        return self.dispatcher.dice

    async def access(self, responder: Responder) -> Access:
        """Load the fight, together with what the caller may see and do in it."""
        return await access_of(self.database, responder.caller)

    async def act(
        self,
        responder: Responder,
        intent: Callable[[Access, *Arguments], Action],
        *arguments: *Arguments,
        rolls: str | None = None,
        secret: bool = False,
        buttons: Sequence[Button] = (),
        notes: Sequence[str] = (),
    ) -> None:
        """Carry out the action that `intent(access, *arguments)` returns, and announce it.

        `rolls` holds the faces of any real dice. For the other keywords, see `announce`.
        """
        report = await play.act(
            self.database,
            self.dice,
            responder.caller,
            lambda access: intent(access, *arguments),
            rolls,
        )
        await self.announce(responder, report, secret=secret, buttons=buttons, notes=notes)

    async def act_on_click(self, responder: Responder, intent: play.Intent) -> None:
        """Act as `act` does, for a button that may be on a picker. See `single_use`."""
        try:
            async with single_use(responder):
                report = await play.act(self.database, self.dice, responder.caller, intent)
        except AskFirst as question:
            await responder.replace(question.picker)
        else:
            await self.announce(responder, report)

    async def run(
        self,
        responder: Responder,
        service: Callable[[Database, DiceSource, Caller, *Arguments], Awaitable[Report]],
        *arguments: *Arguments,
    ) -> None:
        """Call `service(database, dice, caller, *arguments)`, and announce its report."""
        report = await service(self.database, self.dice, responder.caller, *arguments)
        await self.announce(responder, report)

    async def announce(
        self,
        responder: Responder,
        report: Report,
        *,
        secret: bool = False,
        buttons: Sequence[Button] = (),
        notes: Sequence[str] = (),
    ) -> None:
        """Reply with what a command did, and have the tracker brought up to date.

        Set `secret` if the command's options may hold an NPC's numbers. Discord shows the options
        to everyone who sees the reply, so with `secrets:on` a GM then gets it privately.
        `buttons` go under the reply. `notes` are plain text, and are shown in small print.
        """
        report = replace(report, notes=[*report.notes, *notes])
        await self.dispatcher.announcer.announce(responder, report, secret=secret, buttons=buttons)


def click(control: Control, *, private: bool = False) -> Callable[[H], H]:
    """Declare the handler of a button, a select or a form.

    After the responder, the handler gets the arguments of the control's address, and then any
    values chosen in a select. They are text, except for parameters that are annotated `int`.
    A parameter called `fight_id` also points `responder.caller` at that fight or party, so that an
    old button never acts on a newer fight. With `private`, a slow click is deferred privately.
    """

    def mark(handler: H) -> H:
        handler.__click__ = control.verb, private  # type: ignore[attr-defined]
        return handler

    return mark


def slash(
    description: str,
    options: Mapping[str, About | str] | None = None,
    *,
    name: str | None = None,
    private: bool = False,
    on_party: bool = False,
) -> Callable[[Handler], app_commands.Command[Any, ..., None]]:
    """Declare a slash command, whose handler gets a `Responder` in place of the interaction.

    Any of the `options` that the handler does not name is optional, and reaches the handler's `**`
    only when it is given. With `on_party`, the command works on the channel's party while
    there is no fight.

    A slow command is deferred privately if it is `private`, or if it names something in the fight.
    That is because Discord's placeholder shows what was typed, which may be a secret. The reply
    itself can still be public.
    """
    # A parameter cannot be called `pass`, so such an option is `pass_` until Discord is told.
    abouts = {
        f"{option}_" if keyword.iskeyword(option) else option: (
            About(about) if isinstance(about, str) else about
        )
        for option, about in (options or {}).items()
    }
    suggesters = {key.rstrip("_"): about.suggest for key, about in abouts.items() if about.suggest}
    about_fight = {option for option, suggester in suggesters.items() if suggester.looks_at_fight}

    def declare(handler: Handler) -> app_commands.Command[Any, ..., None]:
        parameters = inspect.signature(handler).parameters
        named = [each for each in parameters.values() if each.kind != each.VAR_KEYWORD]
        unnamed = {
            key: inspect.Parameter(
                key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=about.kind
            )
            for key, about in abouts.items()
            if key not in {parameter.name for parameter in named}
        }

        @functools.wraps(handler)
        async def callback(cog: Feature, interaction: discord.Interaction, **values: Any) -> None:
            given = {
                key.rstrip("_"): value
                for key, value in values.items()
                if value is not None or key not in unnamed
            }

            async def work(responder: Responder) -> None:
                read = await read_labels(suggesters, cog.database, responder.caller, given)
                await handler(cog, responder, **read)

            may_be_secret = any(given.get(option) for option in about_fight)
            await cog.dispatcher.serve(interaction, work, private=private or may_be_secret)

        callback.__signature__ = inspect.Signature([*named, *unnamed.values()])  # type: ignore[attr-defined]
        app_commands.describe(**{key: about.description for key, about in abouts.items()})(callback)
        app_commands.rename(**{key: key[:-1] for key in abouts if key.endswith("_")})(callback)
        completers = {
            key: completer(suggesters, key.rstrip("_")) for key in abouts if abouts[key].suggest
        }
        app_commands.autocomplete(**completers)(callback)
        return app_commands.Command(
            name=name or handler.__name__,
            description=description,
            callback=callback,
            extras={ON_PARTY: on_party},
        )

    return declare

"""The `/rules` and `/help` commands, and the controls that turn their pages."""

from discord import app_commands

from bot.cogs.framework import options as shared
from bot.cogs.framework.feature import About, Feature, click, slash
from bot.cogs.framework.responder import Responder
from bot.ui.help import manual
from bot.ui.help.pages import HELP_PAGE, help_page


class Reference(Feature):
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    @slash(
        "The rules, with their authors and our rulings",
        {"topic": About("A topic or a word, such as minion", shared.suggest(shared.topics))},
        private=True,
    )
    async def rules(self, responder: Responder, topic: str | None = None) -> None:
        await responder.send(manual.rules_page(topic and manual.topic_called(topic)))

    @click(manual.TOPIC, private=True)
    async def turn_page(self, responder: Responder, topic: str) -> None:
        await responder.replace(manual.rules_page(manual.topic_called(topic)))

    @slash("A first fight in four commands", private=True)
    async def help(self, responder: Responder) -> None:
        await responder.send(help_page())

    @click(HELP_PAGE, private=True)
    async def turn_help_page(self, responder: Responder, page: str) -> None:
        await responder.replace(help_page(page))

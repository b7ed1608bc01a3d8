"""`/rules` and `/help`"""

from discord import app_commands

from bot.cogs import options as shared
from bot.cogs.feature import About, Feature, click, slash
from bot.cogs.visit import Visit
from bot.ui import manual
from bot.ui.help import help_page


class Reference(Feature):
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    @slash(
        "The rules, with their authors and our rulings",
        {"topic": About("A topic or a word, such as minion", shared.suggest(shared.topics))},
        private=True,
    )
    async def rules(self, visit: Visit, topic: str | None = None) -> None:
        await visit.send(manual.rules_page(topic and manual.topic_called(topic)))

    @click("rules", private=True)
    async def turn_page(self, visit: Visit, topic: str) -> None:
        await visit.replace(manual.rules_page(manual.topic_called(topic)))

    @slash("A first fight in four commands", private=True)
    async def help(self, visit: Visit) -> None:
        await visit.send(help_page())

    @click("help", private=True)
    async def turn_help_page(self, visit: Visit, page: str) -> None:
        await visit.replace(help_page(page))

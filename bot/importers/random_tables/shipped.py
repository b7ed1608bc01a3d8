"""The tables that everyone has. The wandering monsters are all in the stock bestiary."""

from functools import cache

from bot.importers.random_tables.drafts import finish, from_lines
from bot.rules.sheets.names import fold
from bot.rules.tables.table import RandomTable

REACTION = "Reaction"

_TABLES = {
    REACTION: """2 They attack at once.
3-5 They are hostile, and may attack.
6-8 They are unsure, and wait to see what you do.
9-11 They are willing to talk.
12 They are friendly, and glad to help.""",
    "Die of Fate": """1 It goes as badly as it could.
2-3 It goes against you.
4-5 It goes your way.
6 It goes better than you hoped.""",
    "Wandering Monsters 1": """2d4 Goblins
1d6 Orcs
2d6 Kobolds
1d6 Skeletons
2d4 Giant Rats
1d6 Bandits
1d4 Stirges
1d3 Wolves""",
    "Wandering Monsters 2": """1d6 Hobgoblins
1d6 Gnolls
2d4 Zombies
1d4 Ghouls
1d4 Lizard Men
1d4 Troglodytes
2d6 Orcs
1d6 Berserkers""",
    "Wandering Monsters 3": """2d4 Bugbears
1d3 Ogres
1d4 Wights
1d4 Harpies
1d3 Gargoyles
1d6 Ghouls
1d4 Wererats
1d6 Shadows""",
}


@cache
def shipped_tables() -> dict[str, RandomTable]:
    """Return each shipped table by its folded name."""
    return {
        fold(name): finish(from_lines(rows.splitlines(), name)) for name, rows in _TABLES.items()
    }

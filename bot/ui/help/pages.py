"""The pages of `/help`: a first fight, one for GMs, one for players, and one for the rest."""

from bot.rules.systems import SYSTEMS
from bot.ui.fight.setting_up import START_BUTTON
from bot.ui.kit.message import Control, Message, Panel

HELP_PAGE = Control("help")

_SYSTEMS = "\n".join(f"**{name}**: {system.summary}" for name, system in SYSTEMS.items())

_PAGES = {
    "first": (
        "A first fight",
        f"""\
**Four commands**
1. GM: `/fight start system:stagger`
2. Each player: `/join`
3. GM: `/fight add name:Bandit count:2`
4. Anyone: `/attack target:Bandit 1`

The bot rolls, applies every rule, and asks when there is a choice. The tracker's buttons do the \
same without typing, and **Undo** takes back any slip.

**Three systems**
{_SYSTEMS}""",
    ),
    "gm": (
        "For the GM",
        """\
**From nothing to the foes' turn**
1. Start a fight: `/fight start system:hp`
2. Have the players press **Join**.
3. Paste a monster from your module: \
`/fight add name:Gnoll count:4 stats:AC 5, HD 2, Dam 2d4, ML 8`
4. Roll initiative: `/next`
5. When the turn is theirs, play them all: `/auto`

The reply says how the stat line was read. /fight edit corrects it, and /fight end ends the fight.

**Your own things**
/bestiary paste and /bestiary import keep monsters, from text or a file.
/ability import offers spells and tricks, and /ability save makes your own.
/party create keeps the group between fights, for traps and rest.
/odds balance says how many foes make a fair fight.""",
    ),
    "player": (
        "For a player",
        """\
**Your first attack**
1. Once the GM has started a fight, press **Join**, or type `/join name:Mira`
2. Press **Attack** and pick a foe, or type `/attack target:Gnoll 1`
3. If the bot asks you something, press an answer.

**Done** ends your turn without an attack. /move, /use and /equip do the rest, and /odds best \
says which move wins most.

/character create keeps your character, and their wounds, from fight to fight. /party join brings \
them to the GM's party.""",
    ),
    "more": (
        "Everything else",
        """\
`/roll dice:4d6kh3` rolls anything, and /odds gives the chances.
/rules explains every rule.
/hit, /save, /condition, /heal and /repair do what they say.
/policy answers a question once and for all.
/fight log is the blow-by-blow.
/fight start takes secrets, and a pace for playing by post or alone.
/data shows or deletes what is stored about you.""",
    ),
}


def help_page(page: str = "first") -> Message:
    title, text = _PAGES[page]
    others = [HELP_PAGE.button(name, key) for key, (name, _) in _PAGES.items() if key != page]
    start = [START_BUTTON] if page in ("first", "gm") else []
    return Message(panel=Panel(title, text), rows=[start + others], private=True)

"""The pages of `/help`: a first fight, one for a player, and one for a GM.

Each command becomes a clickable mention, so only its options are in backticks.
"""

from bot.ui.fight.setting_up import START_BUTTON
from bot.ui.kit.message import Control, Message, Panel

HELP_PAGE = Control("help")

_PAGES = {
    "first": (
        "A first fight",
        """\
1. GM: /fight start `system:stagger`
2. Each player: /join
3. GM: /fight add `name:Bandit count:2`
4. Anyone: /attack `target:Bandit 1`

The bot rolls, applies the rules, and asks when there is a choice. Buttons do the same without \
typing, and **Undo** takes back a mistake.""",
    ),
    "player": (
        "For a player",
        """\
**Your character**
/character generate rolls one.
/character paste reads one you have.
/party join brings them to the party.
/me has their checks, saves and gear.

**In a fight**
Press **Join**, then **Attack**. Or type:
/join `name:Mira`
/attack `target:Gnoll 1`

/roll rolls any dice.
/data delete removes your data.""",
    ),
    "gm": (
        "For the GM",
        """\
**A fight**
1. /fight start `system:hp`
2. The players press **Join**.
3. /encounter `foes:4 Gnolls`
4. /next begins the first round.
5. /auto plays the foes' turn.

**A campaign**
/party create keeps the group together.
/explore passes a dungeon turn.
/xp and /party rest end the day.
/bestiary paste saves your monsters.

/odds balance finds a fair fight.
/rules explains every rule.""",
    ),
}


def help_page(page: str = "first") -> Message:
    """Make a page. Posted buttons may ask for the page `more`, which is now part of the GM's."""
    page = page if page in _PAGES else "gm"
    title, text = _PAGES[page]
    others = [HELP_PAGE.button(name, key) for key, (name, _) in _PAGES.items() if key != page]
    buttons = others if page == "player" else [*others, START_BUTTON]
    return Message(panel=Panel(title, text), rows=[buttons], private=True)

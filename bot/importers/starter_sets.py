"""Offers ready-made foes for a new bestiary, with one set for each system.

A row that has only a name takes the set's columns from the stock monster of that name. The other
rows were released with numbers that differ from the stock ones.
"""

from bot.importers import sheet_files, stock, to_row
from bot.rules.sheets.sheet import Character

_SETS = {
    "stagger": """name,class,hd,ac,attack,arts,weapon,damage,shield
Thug
Assassin
Temple Guard
Rooftop Archer
Wandering Monk
Sword-Breaker King
""",
    "hp": """name,class,hp,ac,attack,arts,weapon,damage,shield
Acolyte,,2,11,0,0,dagger,,no
Bandit,,5,12,1,0,axe,,no
Slinger
Wolf,,9,13,2,0,fangs,,no
Knight
Cult Leader
""",
    "armor": """name,wounds,armor,shield,resilience,str,dex,weapon
Goblin,1,none,no,0,-1,1,dagger
Orc,1,light,no,0,1,0,axe
Poacher
Sellsword
Warlord
Troll,3,trollskin,no,0,3,0,troll punch
""",
}


def starter_sets() -> dict[str, list[Character]]:
    return {system: _read(table) for system, table in _SETS.items()}


def _read(table: str) -> list[Character]:
    headings, *rows = table.splitlines()
    filled = (row if "," in row else _from_stock(row, headings.split(",")) for row in rows)
    return sheet_files.read_pasted("\n".join([headings, *filled])).characters


def _from_stock(name: str, columns: list[str]) -> str:
    cells = to_row(stock.monster(name))
    return ",".join(str(cells.get(column, "")) for column in columns)

"""Offers ready-made foes for a new bestiary, with one set for each system."""

from bot.importers import sheet_files
from bot.rules.sheets.sheet import Character

_SETS = {
    "stagger": """name,class,hd,ac,attack,arts,weapon,damage,shield
Thug,,d4,11,0,0,fists,1d4,no
Assassin,thief,,13,1,0,dagger,1d6,no
Temple Guard,fighter,,15,1,0,spear,,yes
Rooftop Archer,thief,,12,1,0,bow,,no
Wandering Monk,cleric,,14,2,2,fists,1d6,no
Sword-Breaker King,fighter,,16,4,5,fists,1d8,no
""",
    "hp": """name,class,hp,ac,attack,arts,weapon,damage,shield
Acolyte,,2,11,0,0,dagger,,no
Bandit,,5,12,1,0,axe,,no
Slinger,,3,11,0,0,sling,,no
Wolf,,9,13,2,0,fangs,,no
Knight,fighter,16,17,3,0,sword,1d8,yes
Cult Leader,cleric,10,14,2,1,mace,,no
""",
    "armor": """name,wounds,armor,shield,resilience,str,dex,weapon
Goblin,1,none,no,0,-1,1,dagger
Orc,1,light,no,0,1,0,axe
Poacher,1,none,no,0,0,1,bow
Sellsword,1,heavy,yes,0,1,0,sword
Warlord,2,heavy,no,1,2,0,greataxe
Troll,3,trollskin,no,0,3,0,troll punch
""",
}


def starter_sets() -> dict[str, list[Character]]:
    return {system: sheet_files.read_pasted(table).characters for system, table in _SETS.items()}

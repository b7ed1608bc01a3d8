"""What each house rule means, in words for a newcomer."""

from bot.ui.kit.text import counted

HOUSE_RULES = {
    "rally": {
        "on": "Surviving a hit with 4 or more on the Hit Die makes you solid next turn.",
        "off": "Only catching breath or healing makes you solid again.",
    },
    "helpless": {
        "off": "Losing a contest takes you out.",
        "on": "Losing a contest leaves you helpless, for an ally to /aid or a foe to /execute.",
    },
    "recovery": {
        "spend": "Catching breath spends the turn and always works.",
        "roll": "Catching breath rolls the Hit Die: on 4 or more you keep your turn.",
    },
    "partial": {
        "damage": "An attack of 7 to 9 deals its damage, and then has a cost.",
        "cost-only": "An attack of 7 to 9 has only a cost.",
    },
    "breakage": {
        "die": "Each 6 on the armor dice breaks one die.",
        "piece": "A 6 that reaches the armor breaks all its dice.",
    },
    "blow": {
        "table": "The attack's total says what happens.",
        "choose": "The attacker picks from damage, piercing and safety.",
    },
    "initiative": {
        "side": "Each side rolls every round.",
        "fighter": "Each fighter rolls every round, and has a turn of their own.",
        "fixed": "Sides roll once, and newcomers go last.",
        "dex": "Each fighter rolls every round and adds DEX, and has a turn of their own.",
    },
    "parting": {
        "on": "Foes in the way may take a free attack at whoever leaves.",
        "off": "Nobody is ever in the way.",
    },
    "secrets": {
        "off": "Everyone sees every number.",
        "on": "Players see an NPC's state in words. /fight show gives a GM the numbers.",
    },
    "morale": {
        "on": "A side with morale checks it at its first loss, and when half are down.",
        "off": "Morale is checked only with /morale.",
    },
    "hitpoints": {
        "average": "An NPC has its stated or average hit points.",
        "roll": "Each NPC with hit dice rolls its hit points on joining.",
    },
    "riders": {
        "remind": "A hit names its rider, such as poison, and the GM decides what follows.",
        "roll": "Whoever is hit saves against poison, paralysis or petrification.",
    },
    "death": {
        "gm": "The GM decides who is dead.",
        "zero": "A PC or hireling who is out when a fight ends, or is put out between fights, is "
        "dead, unless they yielded.",
    },
    "npcs": {
        "gm": "The GM plays the NPCs, by hand or with /auto.",
        "auto": "A side with no PC plays itself as its turn begins.",
    },
    "pass": {
        "manual": "A turn passes with /next.",
        "auto": "A turn passes by itself once everyone in it has acted.",
    },
    "remind": {
        "off": "Nobody is reminded.",
        "hours": "After {}, those who are waited for are mentioned once.",
    },
    "timeout": {
        "off": "The fight waits for as long as it takes.",
        "hours": "After {}, a question gets its sensible answer, or the turn is passed.",
    },
}


def meaning(rule: str, value: str) -> str:
    meanings = HOUSE_RULES[rule]
    return meanings.get(value) or meanings["hours"].format(counted(int(value), "hour"))


HOUSE_RULE_TOPICS = {
    "rally": "stagger: whether a Hit Die of 4 or more makes a survivor solid next turn (on)",
    "helpless": "stagger: whether the loser of a contest lies helpless, not out (off)",
    "recovery": "stagger: whether catching breath spends the turn or rolls the Hit Die (spend)",
    "partial": "armor: whether 7 to 9 deals damage as well as having a cost (damage)",
    "breakage": "armor: whether a 6 breaks one armor die or the whole piece (die)",
    "blow": "armor: whether attacks follow the table or the attacker chooses (table)",
    "initiative": "Sides roll each round, fighters do (dex adds DEX), or sides once (side)",
    "parting": "Whether foes in the way get a free attack (on)",
    "secrets": "Whether players see an NPC's state in words, not numbers (off)",
    "morale": "Whether sides check morale by themselves (on)",
    "hitpoints": "Whether NPCs roll their hit dice on joining (average)",
    "riders": "Whether a hit only names its poison or paralysis, or rolls the save (remind)",
    "death": "Whether the GM decides who is dead, or being out at a fight's end does (gm)",
    "npcs": "Whether a side with no PC plays itself (gm)",
    "pass": "Whether a turn passes by itself once all have acted (manual)",
    "remind": "Hours after which those waited for are mentioned, or off (off)",
    "timeout": "Hours after which a question is answered or a turn passed, or off (off)",
}

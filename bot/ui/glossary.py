"""What each house rule, question and answer means, in words for a newcomer."""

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
    },
    "parting": {
        "on": "Foes in the way may take a free attack at whoever leaves.",
        "off": "Nobody is ever in the way.",
    },
    "secrets": {
        "off": "Everyone sees every number.",
        "on": "Players see an NPC's state in words. /fight show gives a GM the numbers.",
    },
}

QUESTIONS = {
    "guard": "Who takes a blow aimed at a master or their minions",
    "parting": "Whether to take a free attack at a foe who leaves",
    "disarm": "Sword Snatching Grip: whether to disarm",
    "gore": "Wild Boar's Gore: whether to turn a miss on the foe with the lowest AC",
    "sunder": "Iron Rain: deal damage, or break something",
    "recover": "Whether to spend the turn when a roll for breath fails",
    "critical": "On 12 or more: another wound, or an advantage",
    "raw": "What a weapon that deals no wounds does instead",
    "cost": "GM only: the cost of this fighter's 7 to 9",
    "stay": "Whether to try to stay in at 0 wounds",
    "debility": "Which stat a debility lowers",
    "blow": "The picks under the house rule blow:choose",
}

HOUSE_RULE_TOPICS = {
    "rally": "stagger: whether a Hit Die of 4 or more makes a survivor solid next turn (on)",
    "helpless": "stagger: whether the loser of a contest lies helpless, not out (off)",
    "recovery": "stagger: whether catching breath spends the turn or rolls the Hit Die (spend)",
    "partial": "armor: whether 7 to 9 deals damage as well as having a cost (damage)",
    "breakage": "armor: whether a 6 breaks one armor die or the whole piece (die)",
    "blow": "armor: whether attacks follow the table or the attacker chooses (table)",
    "initiative": "Each side rolls each round, each fighter does, or sides roll once (side)",
    "parting": "Whether foes in the way get a free attack (on)",
    "secrets": "Whether players see an NPC's state in words, not numbers (off)",
}

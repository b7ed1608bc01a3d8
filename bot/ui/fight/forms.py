"""The forms for joining a fight and for naming a new area."""

from bot.rules.sheets.names import LONGEST_NAME
from bot.ui.kit.message import Control, Field, Form
from bot.ui.kit.text import clip

JOIN = Control("join")
JOIN_FORM = Control("joined")
CORRECT_JOIN = Control("rejoin")
NEW_AREA = Control("elsewhere")
AREA_FORM = Control("went")

_ARTS = Field("arts", "Sword-Breaker King techniques known", "0 to 5")
_FIELDS = {
    "stagger": [
        Field("class", "Class", "fighter, cleric, thief, monk or any other"),
        Field("ac", "Armor class", "12"),
        _ARTS,
    ],
    "hp": [Field("hp", "Hit points", "8"), Field("ac", "Armor class", "12"), _ARTS],
    "armor": [
        Field("armor", "Armor", "none, light, heavy or trollskin"),
        Field("shield", "Shield", "yes or no"),
        Field("str", "STR modifier", "0"),
    ],
}


def join_form(system: str, fight_id: int, member: str) -> Form:
    name = Field("name", "Name", "Your fighter's name", clip(member, LONGEST_NAME), required=True)
    fields = [name, Field("weapon", "Weapon", "sword"), *_FIELDS[system]]
    return Form("Join the fight", JOIN_FORM.address(fight_id), fields)


def area_form(fight_id: int, moment: str, chosen: str) -> Form:
    area = Field("area", "Area", "Any name, such as gate", required=True)
    return Form("Move", AREA_FORM.address(fight_id, moment, chosen), [area])

"""The forms of a fight, and the way back into one that was refused."""

from collections.abc import Mapping

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules.sheets.names import LONGEST_NAME
from bot.ui.kit.message import Button, Field, Form, Message, Panel, address
from bot.ui.kit.refusals import refusal
from bot.ui.kit.text import clip, escape, plain

_ARTS = Field("arts", "Sword-Breaker King techniques known", "0 to 5")
_FIELDS = {
    "stagger": [
        Field("class", "Class", "fighter, cleric, thief or magic-user"),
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
    return Form("Join the fight", address("joined", fight_id), fields)


def area_form(fight_id: int, moment: str, chosen: str) -> Form:
    area = Field("area", "Area", "Any name, such as gate", required=True)
    return Form("Move", address("went", fight_id, moment, chosen), [area])


def refused(reason: Refusal, typed: Mapping[str, str], reopens: str) -> Message:
    """What was typed is kept in the message itself, which outlives a restart."""
    message = refusal(reason)
    if typed:
        message.panel = Panel("", "\n".join(f"{key}: {escape(it)}" for key, it in typed.items()))
    message.rows = [[Button("Correct it", reopens, "primary")]]
    return message


def refilled(form: Form, kept: str) -> Form:
    """`kept` is the panel's text from `refused`."""
    typed = {key: it for line in kept.split("\n") for key, _, it in [line.partition(": ")]}
    fields = [
        replace(it, default=plain(typed[it.key])) if it.key in typed else it for it in form.fields
    ]
    return replace(form, fields=fields)

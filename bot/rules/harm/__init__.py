"""The harm models. Each says what a blow does to a fighter, once its amount is known."""

from bot.rules.fight import Fight
from bot.rules.harm.armor import ArmorDice
from bot.rules.harm.hit_points import HitPoints
from bot.rules.harm.model import HarmModel
from bot.rules.harm.stagger import Stagger
from bot.rules.sheets.sheet import Character

__all__ = ["HARM_MODELS", "HarmModel", "harm_model_of"]

HARM_MODELS: dict[str, HarmModel] = {"stagger": Stagger(), "hp": HitPoints(), "armor": ArmorDice()}


def harm_model_of(fight: Fight, fighter: Character) -> HarmModel:
    return HARM_MODELS[fighter.sheet.system or fight.system]

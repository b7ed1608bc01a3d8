"""Handle dice notation in three steps: parse, roll and render. This package knows no fights."""

from bot.dice.amount import Amount, parse_amount
from bot.dice.cautions import cautions, refuse_hidden_modifier
from bot.dice.errors import DiceError
from bot.dice.parser import parse
from bot.dice.render import MARKDOWN, Style, render
from bot.dice.roller import Outcome, roll
from bot.dice.sources import DiceSource, GivenDice, SeededDice, SystemDice, parse_faces
from bot.dice.tree import STATS, Command

__all__ = [
    "MARKDOWN",
    "STATS",
    "Amount",
    "Command",
    "DiceError",
    "DiceSource",
    "GivenDice",
    "Outcome",
    "SeededDice",
    "Style",
    "SystemDice",
    "cautions",
    "parse",
    "parse_amount",
    "parse_faces",
    "refuse_hidden_modifier",
    "render",
    "roll",
]

"""The damage systems. A new one is a module and a line here."""

from bot.rules.armor import ArmorDice
from bot.rules.hit_points import HitPoints
from bot.rules.referee import System
from bot.rules.stagger import Stagger

SYSTEMS: dict[str, System] = {
    system.name: system for system in (Stagger(), HitPoints(), ArmorDice())
}

"""The damage systems. A new one is a module and a line here."""

from bot.rules.harm.armor import ArmorDice
from bot.rules.harm.hit_points import HitPoints
from bot.rules.harm.stagger import Stagger
from bot.rules.referee import System

SYSTEMS: dict[str, System] = {
    system.name: system for system in (Stagger(), HitPoints(), ArmorDice())
}

"""Attacks and their blows.

`orders` decides who attacks whom. `d20` or `two_d6` rolls the attack, as the fight's system says.
`blows` works out the damage and hands it to the target's harm model. Abilities, Arts and conditions
take part by listening to the moments of `bot.rules.moments`.
"""

from bot.rules.attacks.orders import attack

__all__ = ["attack"]

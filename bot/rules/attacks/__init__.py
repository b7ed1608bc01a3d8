"""One way for every blow.

    attack roll -> Blow -> reduce -> land -> aftermath
    (the fight's system)             (the target's)

`orders` says who attacks whom, `d20` and `two_d6` roll, and `blows` does the rest. `hits` makes the
blows that need no roll. Fighters are assumed to be in the referee's fight.
"""

from bot.rules.attacks.orders import attack

__all__ = ["attack"]

"""Give a roll such as `d20 under dex` its target, which is a character's score."""

from collections.abc import Mapping

from msgspec.structs import replace

from bot.dice.errors import DiceError
from bot.dice.tree import Dice, Roll


def score_key(stat: str) -> str:
    """Return the key under which a roll's `stats` hold this stat's score, beside its modifier."""
    return f"{stat} score"


def aim(roll: Roll, stats: Mapping[str, int] | None) -> Roll:
    """Return the roll with a number as its target. Any other roll is returned as it is."""
    if not roll.score:
        return roll
    score = (stats or {}).get(score_key(roll.score))
    if score is None:
        command = "create" if stats is None else "edit"
        raise DiceError(
            f"A roll under {roll.score.upper()} needs a character with that score. Give one, as in "
            f"/character {command} {roll.score}:12, or write the number instead."
        )
    target = score + (roll.target or 0)
    if _is_one_d20(roll):
        # A 1 always succeeds, and a 20 always fails.
        target = min(max(target, 1), 19)
    return replace(roll, target=target, score="")


def _is_one_d20(roll: Roll) -> bool:
    return isinstance(roll.root, Dice) and roll.root.spelling in ("1d20", "2d20kl1", "2d20kh1")

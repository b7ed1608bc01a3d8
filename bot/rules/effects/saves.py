"""The five saves. A save succeeds if 1d20 is equal to or over the number on the sheet."""

from bot.rules.actions import RollSave, handles
from bot.rules.events import Saved
from bot.rules.fight import Fighter
from bot.rules.referee import Referee
from bot.rules.sheets.ability import Save


def roll(
    ref: Referee, fighter: Fighter, against: Save | None, bonus: int = 0, half: int | None = None
) -> bool:
    """Roll a save, and return whether it succeeded.

    `against` is None for Iron Rain's shards. `half` is the damage that a success leaves.
    """
    thrown, needed = ref.roll(20, 1, fighter), fighter.sheet.save_against(against or "breath")
    passed = thrown.total + bonus >= needed
    ref.tell(Saved(fighter.name, thrown, needed, passed, against, bonus, half if passed else None))
    return passed


@handles(RollSave)
def roll_saves(ref: Referee, action: RollSave) -> None:
    for fighter in ref.fight.all_named(action.targets):
        roll(ref, fighter, action.against, action.bonus)

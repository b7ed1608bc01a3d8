"""The five saves: 1d20, equal to or over the sheet's number."""

from bot.rules.actions import RollSave, handles
from bot.rules.events import Saved
from bot.rules.fight import Fighter
from bot.rules.referee import Referee
from bot.rules.sheets.ability import Save


def roll(
    ref: Referee, fighter: Fighter, against: Save | None, bonus: int = 0, half: int | None = None
) -> bool:
    """`against` is None for Iron Rain's shards. `half` is the damage left for one who saves."""
    thrown, needed = ref.roll(20, 1, fighter), fighter.sheet.save_against(against or "breath")
    passed = thrown.total + bonus >= needed
    ref.tell(Saved(fighter.name, thrown, needed, passed, against, bonus, half if passed else None))
    return passed


@handles(RollSave)
def roll_saves(ref: Referee, action: RollSave) -> None:
    for fighter in ref.fight.all_named(action.targets):
        roll(ref, fighter, action.against, action.bonus)

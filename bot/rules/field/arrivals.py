"""Brings a whole party into a fight that has already been started."""

from bot.rules.actions import Action, Enlist, handles
from bot.rules.field import roster
from bot.rules.referee import Referee
from bot.rules.settings import MOST_GMS


class BringParty(Action):
    command = "fight start party:true"

    arrivals: list[Enlist]
    """One for each member. Masters come before their minions."""
    gms: list[int]


@handles(BringParty)
def bring_party(ref: Referee, action: BringParty) -> None:
    for arrival in action.arrivals:
        roster.enlist(ref, arrival)
    ref.fight.gms = [gm for gm in dict.fromkeys([*ref.fight.gms, *action.gms]) if gm][:MOST_GMS]

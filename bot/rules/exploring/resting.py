"""What a rest does to a party's lights and its count of turns."""

from bot.rules.events import Event
from bot.rules.exploring.state import Delve
from bot.rules.referee import Referee


class LightsPutOut(Event):
    pass


def start_again(ref: Referee) -> None:
    delve = ref.fight.delve
    if delve.lights:
        ref.tell(LightsPutOut())
    ref.fight.delve = Delve(wandering=delve.wandering)

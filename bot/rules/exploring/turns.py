"""Passes turns and lights torches.

No rule here knows of wandering checks. They are rolled before the action, and are never stored.
"""

from typing import Literal

from msgspec.structs import replace

from bot.rules.actions import Action, handles
from bot.rules.events import Event
from bot.rules.exploring.resting import LightsPutOut
from bot.rules.exploring.state import Light, LightKind, Wandering
from bot.rules.referee import Referee

BURNS: dict[LightKind, int] = {"torch": 6, "lantern": 24}
"""For how many turns each kind of light burns."""
MOST_LIGHTS = 20


class Explore(Action):
    turns: int = 0
    light: LightKind | Literal["none"] | None = None
    giver: str | None = None
    """The member whose torch or oil is used. It is "" for the pack, and None if nobody has any."""
    wandering: Wandering | None = None


class Lit(Event):
    kind: LightKind
    giver: str | None = None
    """See `Explore.giver`."""


class TurnsPassed(Event):
    count: int
    now: int


class LightLow(Event):
    kind: LightKind


class LightWentOut(Event):
    kind: LightKind
    turn: int
    dark: bool = False
    """True if it was the party's last light."""


@handles(Explore)
def explore(ref: Referee, action: Explore) -> None:
    delve = ref.fight.delve
    lights, now = delve.lights, delve.turns + action.turns
    if action.light == "none":
        lights = ()
        ref.tell(LightsPutOut())
    elif action.light:
        lights = (*lights, Light(action.light, BURNS[action.light]))
        ref.tell(Lit(action.light, action.giver))
    if action.turns:
        ref.tell(TurnsPassed(action.turns, now))
        lights = _burn(ref, lights, action.turns)
    wandering = action.wandering or delve.wandering
    ref.fight.delve = replace(delve, turns=now, lights=lights, wandering=wandering)


def _burn(ref: Referee, lights: tuple[Light, ...], turns: int) -> tuple[Light, ...]:
    """Tell which lights go out or run low in these turns, and return those that still burn."""
    shortest_first = sorted(lights, key=lambda light: light.turns_left)
    for place, light in enumerate(shortest_first, 1):
        if light.turns_left <= turns:
            turn = ref.fight.delve.turns + light.turns_left
            ref.tell(LightWentOut(light.kind, turn, dark=place == len(lights)))
        elif light.turns_left == turns + 1:
            ref.tell(LightLow(light.kind))
    burning = (light for light in lights if light.turns_left > turns)
    return tuple(replace(light, turns_left=light.turns_left - turns) for light in burning)

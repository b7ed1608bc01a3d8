"""The attack picker: whom to attack, and with whom."""

from bot.refusal import Refusal
from bot.rules.attacks.orders import reaches
from bot.rules.field import gear
from bot.rules.fight import Fight, Fighter
from bot.rules.tactics import moves
from bot.services.session.access import Access
from bot.ui.fight import actors
from bot.ui.fight.actors import token
from bot.ui.fight.states import state
from bot.ui.kit import choices
from bot.ui.kit.choices import BUTTONS, SELECT, Choice
from bot.ui.kit.folding import folded, gathered, group_name
from bot.ui.kit.message import Button, Message, Select, address
from bot.ui.kit.text import CONTENT, bold, escape, paginate
from bot.ui.narration import Voice
from bot.ui.narration.voice import a


def brief(access: Access, fighter: Fighter, actor: Fighter | None = None) -> str:
    """Plain text that only this seat sees."""
    veiled = Voice(access.fight, for_gm=access.is_gm).veils(fighter.name)
    notes = [state(access.fight, fighter, veiled).words]
    if actor and fighter.id in actor.engaged:
        notes.append("engaged")
    elif access.fight.areas and (not actor or actor.area != fighter.area):
        notes.append(f"in {fighter.area}")
    return " · ".join(notes)


def likely_targets(fight: Fight, actor: Fighter | None) -> list[Fighter]:
    """Standing foes first: the engaged, then those in reach, the staggered and the hurt leading."""

    def rank(other: Fighter) -> tuple[int, ...]:
        if actor is None:
            return (other.status != "up",)
        foe, engaged = other.side != actor.side, other.id in actor.engaged
        # The mark is all that a secret NPC shows, so the order gives nothing more away.
        shape = "🟠🟡🟢".find(state(fight, other, True).mark)
        return other.status != "up", not foe, not engaged, not reaches(actor, other), shape

    return sorted((f for f in fight.fighters.values() if f is not actor), key=rank)


def attack_picker(
    access: Access, fight_id: int, chosen: str | None = None, page: int = 1
) -> Message:
    """`chosen` is as `actors.meant` takes it, and may end in `~` and a page of attackers."""
    fight = access.fight
    actors.require_someone_up(access)
    able = actors.candidates(access, lambda it: it.status == "up")
    chosen, _, attackers_page = (chosen or "").partition("~")
    if chosen.rstrip("+") not in map(token, able):
        chosen = token(able[0])
    actor, *others = group = actors.meant(access, chosen)
    foes = moves.foes_of(fight, actor)
    if not foes:
        raise Refusal(f"No foe of {actor.name} is up. The GM can end the fight.")
    by_area = {(it.area, it.sheet.in_hand.reach): it for it in group}.values()
    reached = {foe.id for attacker in by_area for foe in moves.targets(fight, attacker)}
    near = [it for it in likely_targets(fight, actor) if it.id in reached]
    if near[BUTTONS + SELECT :]:
        near[BUTTONS:] = actors.one_of_each_first(near[BUTTONS:])
    offered = [Choice(it.name, token(it), _prospect(access, actor, it)) for it in near]

    who = bold(actor.name) + (f" and {len(others)} more attack" if others else " attacks")
    arms = "their routine" if gear.routine(actor)[1:] else a(actor.sheet.weapon)
    lines = [f"{who} with {arms}. {'Whom?' if near else 'No foe is in reach.'}"]
    lines += _cautions(access, actor)
    shown, page, pages = choices.page_of(offered, page, BUTTONS + SELECT)
    for (_, about), alike in gathered(shown[:BUTTONS], _likeness).items():
        lines.append(f"-# **{folded(it.label for it in alike)}** · {escape(about)}")
    lines += [f"This is page {page} of {pages}. Turn it, or use /attack."] * (pages > 1)

    first = []
    if len(near) < len(foes):
        first.append(Button("Move", address("deed", fight_id, "move", chosen)))
    if len(actor.sheet.arsenal) > 2 or actor.dropped or not near:
        first.append(Button("Weapon", address("deed", fight_id, "weapon", token(actor))))
    attack, turner = address("attack", fight_id, fight.moment, chosen), ("aim", fight_id, chosen)
    rows = choices.controls(offered, attack, page, turner, "Another target", first)
    if able[1:]:
        rows.append(_attackers(access, fight_id, able, chosen, int(attackers_page or 1)))
    return Message("\n".join(paginate(lines, CONTENT)[0]), rows=rows, private=True)


def _likeness(foe: Choice) -> tuple[object, str]:
    return group_name(foe.label), foe.about or ""


def _prospect(access: Access, actor: Fighter, foe: Fighter) -> str:
    if access.secrets_apply:
        return brief(access, foe, actor)
    return (
        f"{brief(access, foe, actor)} · {moves.chance_to_hit(access.fight, actor, foe):.0%} to hit"
    )


def _cautions(access: Access, actor: Fighter) -> list[str]:
    fight, name = access.fight, escape(actor.name)
    if not actors.is_own(access, actor):
        return [f"⚠️ {name} is a player's."]
    if not actor.can_act:
        return [f"⚠️ A condition says that {name} cannot act."]
    if fight.round and fight.turn not in (actor.side, actor.id):
        return [f"⚠️ It is not {name}'s turn."]
    return [f"⚠️ {name} has already acted."] * bool(fight.round and actor.acted)


def _attackers(
    access: Access, fight_id: int, able: list[Fighter], chosen: str, page: int
) -> Select:
    everyone = actors.as_choices(access, able, in_groups=True)
    shown, page, pages = choices.page_of(everyone, page, SELECT - 1)
    turn = [Choice("More attackers…", f"{chosen}~{page % pages + 1}", f"Page {page} of {pages}")]
    listed = [*shown, *turn * (pages > 1)]
    return choices.select("Attack with someone else", address("aim", fight_id), listed)

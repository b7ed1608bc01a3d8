"""The attack picker, which asks whom to attack and with whom."""

from bot.refusal import Refusal
from bot.rules.field import gear
from bot.rules.fight import Fighter
from bot.rules.tactics import moves
from bot.services.session.access import Access
from bot.ui.fight import actors, turn_actions
from bot.ui.fight.actors import token
from bot.ui.fight.targets import brief, likely_targets
from bot.ui.kit import choices
from bot.ui.kit.choices import BUTTONS, SELECT, Choice
from bot.ui.kit.folding import folded, gathered, group_name
from bot.ui.kit.message import Control, Message, Select
from bot.ui.kit.text import CONTENT, bold, escape, paginate
from bot.ui.narration.voice import a

AIM = Control("aim")
ATTACK = Control("attack")


def attack_picker(access: Access, fight_id: int, chosen: str, page: int) -> Message:
    """Offer the targets that are in reach of the chosen attacker, or of the likeliest one.

    `chosen` is the attacker's token, or is empty. It may end in `~` and a page number for the list
    of attackers.
    """
    fight = access.fight
    actors.require_someone_up(access)
    able = actors.candidates(access, lambda fighter: fighter.status == "up")
    chosen, _, attackers_page = chosen.partition("~")
    if chosen.rstrip("+") not in map(token, able):
        chosen = token(able[0])
    actor, *others = group = actors.chosen_fighters(access, chosen)
    foes = moves.foes_of(fight, actor)
    if not foes:
        raise Refusal(f"No foe of {actor.name} is up. The GM can end the fight.")
    by_area = {(each.area, each.sheet.in_hand.reach): each for each in group}.values()
    reached = {foe.id for attacker in by_area for foe in moves.targets(fight, attacker)}
    near = [foe for foe in likely_targets(fight, actor) if foe.id in reached]
    if len(near) > BUTTONS + SELECT:
        near[BUTTONS:] = actors.one_of_each_first(near[BUTTONS:])
    offered = [Choice(foe.name, token(foe), _about_target(access, actor, foe)) for foe in near]

    who = bold(actor.name) + (f" and {len(others)} more attack" if others else " attacks")
    arms = "their routine" if len(gear.routine(actor)) > 1 else a(actor.sheet.weapon)
    lines = [f"{who} with {arms}. {'Whom?' if near else 'No foe is in reach.'}"]
    lines += _cautions(access, actor)
    shown, page, pages = choices.page_of(offered, page, BUTTONS + SELECT)
    for (_, about), alike in gathered(shown[:BUTTONS], _likeness).items():
        lines.append(f"-# **{folded(choice.label for choice in alike)}** · {escape(about)}")
    if pages > 1:
        lines.append(f"This is page {page} of {pages}. Turn it, or use /attack.")

    extra = []
    if len(near) < len(foes):
        extra.append(turn_actions.OPEN.button("Move", fight_id, "move", chosen))
    if len(actor.sheet.arsenal) > 2 or actor.dropped or not near:
        extra.append(turn_actions.OPEN.button("Weapon", fight_id, "weapon", token(actor)))
    attack = ATTACK.address(fight_id, fight.moment, chosen)
    rows = choices.rows(offered, attack, page, (AIM, fight_id, chosen), "Another target", extra)
    if len(able) > 1:
        rows.append(_attackers(access, fight_id, able, chosen, int(attackers_page or 1)))
    return Message("\n".join(paginate(lines, CONTENT)[0]), rows=rows, private=True)


def _likeness(foe: Choice) -> tuple[object, str]:
    """Make a key that is equal for the foes who can share one line."""
    return group_name(foe.label), foe.about or ""


def _about_target(access: Access, actor: Fighter, foe: Fighter) -> str:
    """Describe a foe, with the chance to hit unless that would give away a secret."""
    about = brief(access, foe, actor)
    if access.secrets_apply:
        return about
    return f"{about} · {moves.chance_to_hit(access.fight, actor, foe):.0%} to hit"


def _cautions(access: Access, actor: Fighter) -> list[str]:
    fight, name = access.fight, escape(actor.name)
    if not actors.is_own(access, actor):
        return [f"⚠️ {name} is a player's."]
    if not actor.can_act:
        return [f"⚠️ A condition says that {name} cannot act."]
    if fight.round and fight.turn not in (actor.side, actor.id):
        return [f"⚠️ It is not {name}'s turn."]
    return [f"⚠️ {name} has already acted."] if fight.round and actor.acted else []


def _attackers(
    access: Access, fight_id: int, able: list[Fighter], chosen: str, page: int
) -> Select:
    """Make the select that switches to another attacker."""
    everyone = actors.as_choices(access, able, in_groups=True)
    shown, page, pages = choices.page_of(everyone, page, SELECT - 1)
    turn = [Choice("More attackers…", f"{chosen}~{page % pages + 1}", f"Page {page} of {pages}")]
    listed = [*shown, *turn] if pages > 1 else shown
    return choices.select("Attack with someone else", AIM.address(fight_id), listed)

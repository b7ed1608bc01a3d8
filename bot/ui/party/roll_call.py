"""The reply to `/party show`, with one line for each member's state."""

from bot.rules.effects.abilities import uses_left
from bot.rules.fight import Fight, Fighter
from bot.rules.sheets import goods
from bot.services.caller import Caller
from bot.services.party.members import is_present
from bot.services.party.parties import Standing
from bot.services.session.access import Access
from bot.services.session.base import View
from bot.ui.fight.glossary import meaning
from bot.ui.fight.prompts import SHOW_QUESTION
from bot.ui.fight.states import BROKEN, WHOLE, armor_dice, debilities, state
from bot.ui.kit.message import Button, Control, Message, Panel, rows_of
from bot.ui.kit.text import bold, counted, escape, names, paginate
from bot.ui.party.gear import SHOW_GEAR

PAGE = Control("party")
BRING = Control("bring-party")

_PAGE_LENGTH, _MEMBERS_A_PAGE = 3500, 20


def roll_call(standing: Standing, page: int = 1) -> Message:
    view, party = standing.view, standing.view.fight
    masters = [it for it in party.fighters.values() if not it.master]
    members = [it for master in masters for it in (master, *party.minions(master))]
    lines = [_member(party, it, standing.fighting_in.get(it.id)) for it in members]
    nobody = "Nobody yet. Players bring a saved character with /party join."
    pages = paginate(lines or [nobody], _PAGE_LENGTH, _MEMBERS_A_PAGE)
    page = min(page, len(pages))
    heading = "" if any(party.gms) else "GM: nobody; /party gm takes the seat"
    buttons = PAGE.page_buttons(page, len(pages), view.id)
    if party.question:
        heading += f"\n❓ Waiting for an answer about {bold(party.question.fighter)}"
        heading += f", with {counted(view.waiting, 'command')} in line." if view.waiting else "."
        buttons.insert(0, SHOW_QUESTION.button("Answer", view.id, style="primary"))
    footer = [f"a party of {len(members)} in {party.system}"]
    if any(_armor(party, member) for member in members):
        footer.append(f"armor dice: {WHOLE} whole, {BROKEN} broken")
    if len(pages) > 1:
        footer.append(f"page {page} of {len(pages)}")
    body = "\n".join([heading, "", *pages[page - 1], "", _pack(party)]).strip()
    buttons.append(SHOW_GEAR.button("The party's pack", 0))
    panel = Panel(escape(party.title) or "The party", body, " · ".join(footer))
    return Message(panel=panel, rows=rows_of(buttons))


def bring_button(fight: View, party: Fight | None, caller: Caller) -> list[Button]:
    """Offer the party to its GM, if any of its members can come."""
    if party and Access(party, caller).is_gm and any(map(is_present, party.fighters.values())):
        return [BRING.button("Bring the party", fight.id, style="success")]
    return []


def death_rule(party: Fight) -> Message:
    rule = f"**death:{party.rules.death}** {meaning('death', party.rules.death)}"
    return Message(f"{rule}\nThis is the only house rule that a GM can set between fights.")


def _pack(party: Fight) -> str:
    coins, kinds = goods.coins_of(party.pack), len(party.pack.gear.splitlines())
    if not coins and not kinds:
        return ""
    return f"🎒 The pack holds {goods.coins_text(coins)}, with {counted(kinds, 'kind')} of gear."


def _armor(party: Fight, member: Fighter) -> list[str]:
    """Draw the armor dice in `armor`. In another system, draw only pieces that need a repair."""
    in_play = party.system_of(member) == "armor"
    return [piece for piece in armor_dice(member) if in_play or BROKEN in piece]


def _member(party: Fight, member: Fighter, fighting_in: int | None) -> str:
    now, system, sheet = state(party, member, veiled=False), party.system_of(member), member.sheet
    indent = "↳ " if member.master else ""
    if sheet.dead:
        return f"{indent}{now.mark} {bold(member.name)} dead"
    facts = [now.words]
    # Harm from fights in other systems also lasts, so it is shown too.
    shown = system if member.status == "up" else ""
    if member.harm.hp and shown != "hp":
        facts.append(f"{member.hp}/{sheet.hp} hp")
    if member.harm.wounds and shown != "armor":
        facts.append(f"{member.wounds}/{sheet.wounds} wounds left")
    if system != "armor":
        facts.append(f"AC {member.ac}")
    facts += _armor(party, member) + debilities(member)
    if member.harm.weapons:
        facts.append(f"{names(member.harm.weapons)} broken")
    for name, condition in member.conditions.items():
        facts.append(f"{escape(name)} (lasting)" if condition.lasting else escape(name))
    limited = (it for it in sheet.abilities if it.uses is not None)
    facts += [f"{escape(it.name)} {uses_left(member, it)}/{it.uses}" for it in limited]
    if fighting_in:
        facts.append(f"⚔️ fighting in <#{fighting_in}>")
    whose = "" if member.master or member.owner is not None else " (hireling)"
    return f"{indent}{now.mark} {bold(member.name)}{whose} {' · '.join(facts)}"

"""`/me`: one card, from which a player does everything that the tracker does not offer."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.cogs.framework.feature import click, slash
from bot.cogs.framework.forms import correctable, reopen
from bot.cogs.framework.responder import Responder
from bot.cogs.party.lone_character import LoneCharacterFeature
from bot.cogs.party.outcomes import post_outcome
from bot.refusal import Refusal
from bot.rules.effects import abilities
from bot.rules.sheets.ability import Ability
from bot.services.fight import intents
from bot.services.library import changing, edits, own_card, saved_sheets
from bot.services.library.own_card import Own
from bot.ui.kit.choices import key_of
from bot.ui.kit.message import rows_of
from bot.ui.library import cards, characters
from bot.ui.library import own_card as ui

_OUTDATED = "That card is out of date, so nothing changed. /me shows a fresh one."


class OwnCard(LoneCharacterFeature):
    @slash("Your character, with buttons for checks, saves, abilities, gear and more", private=True)
    async def me(self, responder: Responder) -> None:
        own = await own_card.find(self.database, responder.caller)
        await responder.send(ui.card(own) if own else ui.nobody())

    async def _own(self, responder: Responder, key: str) -> Own:
        responder.caller = replace(responder.caller, reaches_party=True)
        own = await own_card.find(self.database, responder.caller)
        if own is None or key_of(own.character.name) != key:
            raise Refusal(_OUTDATED)
        return own

    @click(ui.SAVES_OFFERED, private=True)
    async def offer_saves(self, responder: Responder, key: str) -> None:
        await responder.send(ui.save_picker(await self._own(responder, key)))

    @click(ui.SAVE)
    async def save(self, responder: Responder, key: str, against: str) -> None:
        name = (await self._own(responder, key)).character.name
        await self.tend(responder, [name], lambda access: intents.save(access, name, against, 0))

    @click(ui.ABILITIES, private=True)
    async def offer_abilities(self, responder: Responder, key: str) -> None:
        await responder.send(ui.ability_picker(await self._own(responder, key)))

    @click(ui.ABILITY)
    async def ability(self, responder: Responder, key: str, _: str, ability_key: str) -> None:
        own = await self._own(responder, key)
        ability = _ability(own, ability_key)
        if ability.whom == "other" and abilities.affects_anyone(ability):
            await responder.replace(ui.target_picker(own, ability))
        else:
            await self._use(responder, own, ability, None)

    @click(ui.TARGET)
    async def target(
        self, responder: Responder, key: str, ability_key: str, _: str, target_key: str
    ) -> None:
        own = await self._own(responder, key)
        target = _keyed([own.character.name, *own.companions], target_key)
        await self._use(responder, own, _ability(own, ability_key), target)

    async def _use(
        self, responder: Responder, own: Own, ability: Ability, target: str | None
    ) -> None:
        name = own.character.name
        named = [name, target] if target else [name]
        await self.tend(
            responder, named, lambda access: intents.use(access, ability.name, target, name)
        )

    @click(ui.LEVEL, private=True)
    async def offer_level(self, responder: Responder, key: str) -> None:
        await responder.send(ui.level_offer(await self._own(responder, key)))

    @click(ui.CHANGE, private=True)
    async def open_form(self, responder: Responder, key: str) -> None:
        await responder.show(ui.change_form(await self._own(responder, key)))

    @click(ui.CORRECT_CHANGE, private=True)
    async def correct_form(self, responder: Responder, key: str) -> None:
        await reopen(responder, ui.change_form(await self._own(responder, key)))

    @click(ui.CHANGE_FORM)
    async def submit_form(self, responder: Responder, key: str) -> None:
        own = await self._own(responder, key)
        shown = {box.key: getattr(box, "default", None) for box in ui.change_form(own).fields}
        typed = {box: text for box, text in responder.form_values.items() if text != shown.get(box)}
        async with correctable(responder, ui.CORRECT_CHANGE.address(key)):
            if not typed:
                raise Refusal("Every box is as it was, so nothing changed.")
            if own.sheet_id is None:
                options = edits.form_options(typed)
                name = own.character.name
                await self.act(responder, intents.edit, name, options, None, None, None, None, None)
            else:
                await self._change_saved(responder, own, own.sheet_id, typed)

    async def _change_saved(
        self, responder: Responder, own: Own, sheet_id: int, typed: dict[str, str]
    ) -> None:
        """Change the sheet in private, unless the fighter in this channel changes with it."""
        caller, edit = responder.caller, edits.by_form(typed)
        if own.fight_id:
            changed = await changing.change(self.database, caller, sheet_id, "/me", edit)
            await post_outcome(self, responder, changed.outcome, characters.offers(changed, typed))
            return
        library = saved_sheets.characters(caller)
        card = await saved_sheets.edit(self.database, library, own.character.name, edit)
        message = cards.changed(card, own.system, typed)
        message.rows += rows_of(characters.own_offers(card, typed))
        await responder.send(message)


def _ability(own: Own, key: str) -> Ability:
    usable = {ability.name: ability for ability in abilities.usable(own.character)}
    return usable[_keyed(usable, key)]


def _keyed(names: Iterable[str], key: str) -> str:
    for name in names:
        if key_of(name) == key:
            return name
    raise Refusal(_OUTDATED)

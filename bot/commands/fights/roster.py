"""These commands bring characters into a fight, and take any combatant out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Annotated

from bot.commands.sheets.cards import entering, ways_to_create
from bot.commands.sheets.saving import require_room
from bot.commands.suggestions import ActorOption, Anybody, from_fight, sheets_for_fight
from bot.dispatch import lookup
from bot.dispatch.context import Context
from bot.dispatch.declarations import Commands, Description
from bot.dispatch.game import Game
from bot.dispatch.options import Option
from bot.dispatch.questions import Choose
from bot.dispatch.registry import Step
from bot.dispatch.voice import narrate
from bot.dispatch.write_path import Writer
from bot.storage import fight_accounts, fights, sheets, voices
from bot.storage.fights import Record
from bot.storage.sheets import NamedSheet, StoredSheet
from bot.views.announcement import with_roster
from bot.views.card import MAX_CHOICES, Button, Card, Choice, Link, menus
from rules.refusal import Refusal, UnfitSheet
from rules.table import roster, skill_checks
from rules.table.fight import Combatant
from rules.table.system import AnyPlay, ReadyMade
from rules.text.folding import fold
from rules.text.lists import listing
from rules.text.names import ID_REFERENCE, find_one, matching

SIDES = from_fight(lambda fight, _: ["jogadores", "oponentes", *fight.sides_standing])
MOST_OFFERED = 4 * MAX_CHOICES
commands = Commands()


@commands.command("combate entrar", "Entra no combate com uma ficha sua")
async def join(
    context: Context,
    personagem: Annotated[
        str | None, Option("Qual ficha (padrão: a que você usa)", suggest=sheets_for_fight)
    ] = None,
    lado: Annotated[str | None, Option("Seu lado (padrão: jogadores)", suggest=SIDES)] = None,
    descricao: Description = "",
) -> Card:
    def enter(play: AnyPlay) -> None:
        come_in(play)
        narrate(play, context.caller, descricao, lookup.for_play(stored).name)

    async with context.writing() as writer:
        come_in, stored = await entrance(context, writer, personagem, lado)
        try:
            card = await writer.apply(enter)
        except Refusal as cause:
            if stored.review == "waiting" and stored.differs_from_approved:
                reason = f"{cause} A sua última mudança ainda espera a staff."
                raise UnfitSheet(reason, stored.id, stored.owner) from None
            raise
    if stored.review:
        card.lead = f"{card.lead}\n-# Vale a última versão aprovada da ficha.".strip()
    return card


async def entrance(
    context: Context, writer: Writer, typed: str | None, side: str | None
) -> tuple[Step, StoredSheet]:
    """Return the step that brings the caller's character in, and that character's sheet.

    A ready-made character is first copied to the caller's sheets. If it is not plain which sheet is
    meant, this refuses with a menu.
    """
    record = writer.record
    owned = await sheets.owned(writer.tx, record.guild_id, context.caller.id)
    characters = [each for each in record.system.ready_made(record.fight.house) if not each.npc]
    if ready := ready_made_named(record, characters, owned, typed):
        owned = await _adopt(context, writer, owned, ready)
        typed = ready.name
    own = [each for each in owned if each.system == record.system.key]
    likely = [each for each in own if each.in_use] or own
    if typed is None and len(likely) != 1:
        raise await _offer_characters(context, writer, own)
    stored = lookup.sheet(owned, typed, record.system.key)
    if stored.review == "draft":
        raise await _offer_to_finish(context, writer, stored)
    approved = lookup.for_play(stored)
    things = stored.account.things
    catalogue = await fight_accounts.catalogue_for(writer.tx, record.guild_id, record.fight, things)

    def come_in(play: AnyPlay) -> None:
        roster.join(
            play,
            stored.owner,
            stored.id,
            approved.name,
            approved.sheet,
            side,
            stored.account,
            catalogue,
        )

    return come_in, stored


async def _offer_to_finish(context: Context, writer: Writer, draft: StoredSheet) -> Choose:
    """Return the refusal of a draft. The server's file may have lost its points since it began."""
    buttons = await entering(context, writer.tx, draft)
    if (await context.forms_in(writer.tx))[draft.system].has_points:
        buttons.insert(0, Button("Evoluir", Link("evoluir", {"ficha": f"#{draft.id}"}), "good"))
    return Choose(f"A ficha de {draft.name} ainda está em criação. Termine-a e envie-a.", [buttons])


def ready_made_choices(record: Record, game: Game, offered: Iterable[ReadyMade]) -> list[Choice]:
    form = game.form.under(record.fight.house)
    found = (Choice.of(each.name, each.name, hint=form.outline(each.sheet)) for each in offered)
    return list(islice(found, MOST_OFFERED))


async def _offer_characters(context: Context, writer: Writer, own: list[StoredSheet]) -> Choose:
    """Return the refusal that offers the caller's sheets or, with none, the ways to get one."""
    record = writer.record
    link = Link("combate entrar", {"personagem": ""}, record.id)
    if own:
        choices = [Choice.of(each.name, f"#{each.id}") for each in own[:MOST_OFFERED]]
        names = listing((each.name for each in own), "ou")
        return Choose(f"Diga qual ficha: {names}.", menus("Escolher a ficha…", link, choices))
    taken = {fold(c.name) for c in record.fight.combatants}
    ready = record.system.ready_made(record.fight.house)
    free = (each for each in ready if not each.npc and fold(each.name) not in taken)
    offered = menus(
        "Personagem pronto…", link, ready_made_choices(record, context.game(record), free)
    )
    houses = await context.houses(writer.tx)
    create = ways_to_create(context.game(record).form.under(houses[record.system.key]))
    way = "Fique com um personagem pronto, ou crie o seu" if offered else "Crie o seu personagem"
    return Choose(
        f"Você ainda não tem ficha. {way}; dá para colá-lo de um fórum.", [*offered, create]
    )


def ready_made_named(
    record: Record, offered: Sequence[ReadyMade], stored: list[StoredSheet], typed: str | None
) -> ReadyMade | None:
    """Return the ready-made sheet that the text names, or None if it may name a stored one."""
    typed = typed or ""
    if ID_REFERENCE.fullmatch(typed):
        return None
    stored_names = [each.name for each in stored if each.system == record.system.key]
    found = matching(typed, [*stored_names, *(each.name for each in offered)])
    if any(name in stored_names for name in found):
        return None
    # With no stored sheet to offer, a wrong name is best refused among the ready-made ones.
    can_only_be_ready_made = typed and offered and not stored_names
    if found or can_only_be_ready_made:
        return find_one(typed, offered, "ficha")
    return None


async def _adopt(
    context: Context, writer: Writer, owned: list[StoredSheet], ready: ReadyMade
) -> list[StoredSheet]:
    """Make a ready-made character one of the caller's sheets, and return all of those.

    It need not wait for approval, since staff wrote it.
    """
    guild_id = context.request.guild_id
    require_room(owned, 1)
    new = [NamedSheet(writer.record.system.key, ready.name, ready.sheet)]
    await sheets.add(writer.tx, guild_id, context.caller.id, new, context.stamp, waits=False)
    return await sheets.owned(writer.tx, guild_id, context.caller.id)


@commands.command("entrar", "", typed=False)
async def join_by_button(context: Context, acao: Annotated[int, Option("")]) -> Card:
    """Join, and redraw the card of entry `acao` with the new roster.

    A request to be admitted is a new message instead, since an edit notifies nobody.
    """
    card = await context.run_as("combate entrar", {})
    async with context.database.transaction() as tx:
        record = await context.fight_to_read(tx)
        if card.notify or not record or record.fight.gated or not 0 < acao <= record.revision:
            return card
        [entry] = await fights.read(tx, record, acao, acao)
        its_voices = await voices.of_entry(tx, entry, corrected=True)
    updated = with_roster(context.game(record).presenter, entry, its_voices, record.fight)
    return replace(updated, entry=card.entry, lead=card.lead)


def _asking(play: AnyPlay, who: int) -> Combatant:
    """Return the combatant of that id, if it is still asking to be admitted."""
    asking: list[Combatant] = [c for c in play.fight.combatants if c.id == who and c.asking]
    if asking:
        return asking[0]
    raise Refusal("Esse pedido já foi respondido. Veja /combate status.")


@commands.move("admitir", who="narrator", typed=False)
def admit(play: AnyPlay, quem: Annotated[int, Option("")]) -> None:
    roster.admit(play, _asking(play, quem))


@commands.move("barrar", who="narrator", typed=False)
def turn_away(play: AnyPlay, quem: Annotated[int, Option("")]) -> None:
    roster.turn_away(play, _asking(play, quem))


@commands.move("combate sair", "Tira seu personagem do combate; voltar não restaura nada")
def leave(play: AnyPlay, como: ActorOption = None) -> None:
    """Take the caller's combatants out, or withdraw a request to be admitted."""
    asking = [c for c in play.fight.combatants if c.asking and c.owner == play.actor]
    if asking and como is None:
        roster.turn_away(play, asking[-1], by_choice=True)
        return
    why_it_stays = partial(_why_it_stays, play)
    for combatant in lookup.acting(play.fight, play.actor, como, why_it_stays):
        # Its open tests are rolled first, so that leaving dodges none of them.
        for skill_check in skill_checks.open_for(play.fight, combatant):
            if combatant.can_act:
                skill_checks.answer(play, combatant, skill_check.id)
        if not why_it_stays(combatant):  # One of those tests may have felled it.
            roster.leave(play, combatant)


def _why_it_stays(play: AnyPlay, combatant: Combatant) -> str | None:
    """Say why the caller may not take it out. A fallen combatant may leave, unless it is dying.

    Leaving a duel concedes it, and so ends the fight.
    """
    fight = play.fight
    if fight.duel or play.actor in fight.narrators:
        return None
    if play.system.wounds.is_dying(fight, combatant):
        return (
            f"{combatant.name} está morrendo, e não pode sair assim. Espere o socorro ou o fim do "
            "combate, ou peça a quem narra, que usa /combate remover."
        )
    return None


@commands.move("combate remover", "Tira alguém do combate (quem narra)", who="narrator")
def remove(play: AnyPlay, alvo: Anybody) -> None:
    for combatant in lookup.combatants(play.fight, alvo):
        roster.leave(play, combatant)

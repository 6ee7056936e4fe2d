"""Draws the card of Evoluir: what is left, the menu Gastar em…, and the way on from there."""

from functools import partial

from bot.commands.sheets.cards import entering
from bot.dispatch.context import Context
from bot.games.forum.growing.pupil import Offer, Pupil
from bot.games.forum.sheets.sheet_form import FORM, ForumForm
from bot.games.forum.text.point_words import cost_words, left_words, use_words
from bot.sheet_files.form import MAX_PARTS
from bot.storage import fights, whereabouts
from bot.storage.database import Tx
from bot.views.card import Button, Card, Choice, Link, Menu, Row, in_rows
from bot.views.markup import bold, escape, number, plain
from bot.views.paging import menu_page
from rules.forum.play import building
from rules.table import growth
from rules.text.lists import listing
from rules.text.names import shorten

LONGEST_NAME = 50  # A choice's label leaves the rest of its room to the cost.


async def evolving_card(context: Context, reference: str, lead: str = "", page: int = 0) -> Card:
    """Return the card for the caller's sheet that `reference` names."""
    async with context.database.transaction() as tx:
        pupil = await Pupil.of(context, tx, reference)
        ways_on = await _ways_on(context, tx, pupil)
        notes = await _notes(context, tx, pupil, can_enter=bool(ways_on))
    work = partial(_worked_out, pupil, page)
    lines, menu, undo = await context.journal.in_a_thread(context.request.guild_id, work)
    rows = [*menu, *in_rows([*ways_on, *undo, *_other_buttons(pupil)])]
    title = f"Evoluir {pupil.stored.name}"
    return Card("\n".join([*lines, *notes]), title, lead, rows=rows, tone="good", private=True)


def _worked_out(pupil: Pupil, page: int) -> tuple[list[str], list[Row], list[Button]]:
    """Return the card's lines, its menu and its Desfazer, which all take formulas."""
    offers = pupil.offers()
    menu: list[Row] = [_menu(pupil, offers, page)] if offers else []
    undo = []
    if (last := pupil.last_step) and not pupil.why_final(last):
        link = Link("evoluir desfazer", {"ficha": pupil.reference, "acao": last.id})
        undo.append(Button("Desfazer", link))
    return _lines(pupil, has_offers=bool(offers)), menu, undo


def _lines(pupil: Pupil, *, has_offers: bool) -> list[str]:
    rules, sheet = pupil.rules, pupil.sheet
    left = building.points_left(rules, sheet)
    lines = [f"🌱 Pontos para gastar: {left_words(rules, left)}", ""]
    form = FORM.under(pupil.house)
    lines += [*form.numbers(sheet), *form.with_passives(sheet)]
    if sheet.powers:
        names = listing((power.name for power in sheet.powers), most=MAX_PARTS)
        lines.append(f"✨ {escape(names)}")
    lines += [f"❗ {escape(fault)}" for fault in pupil.faults()]
    if pupil.is_full:
        lines.append(f"-# Uma ficha tem no máximo {MAX_PARTS} poderes, e esta já está cheia.")
    elif not has_offers and max(left.values()) > 0:
        lines.append("-# Por ora, nada está ao alcance desses pontos. Eles ficam guardados.")
    return lines


def _menu(pupil: Pupil, offers: list[Offer], page: int) -> Menu:
    """Return one page of the menu. Each choice has the page to show next, and its step if any."""
    from_the_choice = dict.fromkeys(["pagina", "qual", "quantidade", "versao"], "")
    link = Link("evoluir passo", {"ficha": pupil.reference, **from_the_choice})
    shown = menu_page("Gastar em…", offers, page)
    form = FORM.under(pupil.house)
    choices = []
    for offer in shown.items:
        parts = str(shown.number), offer.step.code, str(offer.step.amount), offer.version
        choices.append(Choice.of(_label(pupil, offer), *parts, hint=_hint(form, pupil, offer)))
    if shown.onward:
        choices.append(Choice.of(shown.onward, str(shown.number + 1)))
    return Menu(shown.title, link, choices)


def _label(pupil: Pupil, offer: Offer) -> str:
    name = shorten(pupil.name_of(offer.step), LONGEST_NAME)
    if not offer.step.is_a_power:
        name += f" {number(offer.reached - offer.step.amount)} → {number(offer.reached)}"
    return f"{name} · {cost_words(pupil.rules, offer.cost)}"


def _hint(form: ForumForm, pupil: Pupil, offer: Offer) -> str:
    """Say what a power does, or what else moves with an attribute."""
    rules, sheet = pupil.rules, pupil.sheet
    if offer.step.is_a_power:
        return form.line_on(offer.step.key) or "só na história"
    gains = form.gains(sheet, building.taken(rules, sheet, offer.step))
    parts = [*map(plain, gains), use_words(rules, offer.step.key)]
    return "; ".join(filter(None, parts)) or "conta onde um teste ou um poder pedir"


async def _ways_on(context: Context, tx: Tx, pupil: Pupil) -> list[Button]:
    """Return the buttons that take a new character to the staff, or into the channel's scene."""
    stored = pupil.stored
    return await entering(context, tx, stored) if stored.review == "draft" or pupil.may_play else []


def _other_buttons(pupil: Pupil) -> list[Button]:
    this = {"nome": pupil.reference}
    buttons = [Button("Ver a ficha", Link("ficha ver", this), "notice")]
    if not pupil.stored.account.entries:  # It is new, so its owner may have it written already.
        buttons.append(Button("Colar ou editar", Link("ficha colar", this)))
    return buttons


async def _notes(context: Context, tx: Tx, pupil: Pupil, *, can_enter: bool) -> list[str]:
    """Return lines on where the steps count: with the staff, and in open scenes."""
    stored = pupil.stored
    if stored.review == "draft":
        return ["\n📝 Cada passo fica salvo, mas a ficha só joga depois que você a enviar."]
    if not pupil.may_play:
        return ["\n⏳ Ela só joga depois que a staff aprovar."]
    notes = []
    if stored.review:
        notes.append("-# Aqui vale a versão aprovada, sem a mudança que depende da staff.")
        if debt := pupil.debt_of_the_waiting_version():
            told = escape(cost_words(pupil.rules, debt))
            notes.append(f"❗ Somando essa mudança, ela gasta a mais: {told}.")
    places = await whereabouts.of_character(tx, context.request.guild_id, stored.id)
    if fighting := [bold(place.name) for place in places if place.under_way]:
        notes.append(f"-# Em {listing(fighting, most=3)}, os passos valem quando o combate acabar.")
    if any(place.channel_id == context.request.channel_id for place in places):
        notes += await _about_this_scene(context, tx, pupil)
    elif not (places or can_enter):
        notes.append("-# Cada passo já fica salvo. Para jogar, toque em **Entrar**, numa cena.")
    return notes


async def _about_this_scene(context: Context, tx: Tx, pupil: Pupil) -> list[str]:
    """Say why the character's copy in this channel lacks a step, unless a fight is the cause."""
    record = await fights.open_in(tx, context.request.channel_id, context.recent)
    if record is None or record.fight.round:
        return []
    copies = [each for each in record.fight.present if each.sheet_id == pupil.stored.id]
    if all(each.steps_seen == pupil.stored.account.steps for each in copies):
        return []
    if not growth.is_calm(record.fight):
        return ["-# Nesta cena, os passos valem quando o teste acabar."]
    return [
        "❗ Esta cena segue com a ficha de quando ela entrou, e lá esses passos não cabem. "
        "Eles valem a partir da próxima."
    ]

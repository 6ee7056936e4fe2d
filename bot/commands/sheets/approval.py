"""/ficha aprovar shows staff the sheets that wait for them, and approves or refuses one."""

from typing import Annotated

from bot.commands.suggestions import completions, other_option
from bot.dispatch import lookup
from bot.dispatch.context import Context
from bot.dispatch.declarations import Commands
from bot.dispatch.inquiry import Inquiry
from bot.dispatch.options import Option
from bot.dispatch.request import PersonId
from bot.sheet_files.differences import differences
from bot.sheet_files.form import AnyForm
from bot.storage import sheets
from bot.storage.database import Tx
from bot.storage.sheets import NamedSheet, StoredSheet
from bot.views.card import Button, Card, Form, Link, Row
from bot.views.markup import bold, count, escape, mention
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from rules.text.folding import fold
from rules.text.lists import listing
from rules.text.names import clean_name, find_one, shorten, size

MOST_SHOWN = 4
ROOM = 4500  # The queue's card takes no further sheet past this many characters.
MAX_REASON = 1000
FromTheButton = Annotated[str, Option("")]
commands = Commands()


async def _under_review(inquiry: Inquiry, tx: Tx, player: str | None) -> list[StoredSheet]:
    """Return the sheets that wait or were refused, of one player or of all. Only staff may ask."""
    if not (inquiry.caller.sets_rules or await inquiry.is_staff(tx)):
        raise Refusal(
            "Só a staff aprova fichas: quem tem o cargo de narração ou gerencia o servidor."
        )
    found = await inquiry.readable(tx, await sheets.under_review(tx, inquiry.request.guild_id))
    return [each for each in found if player in (None, each.owner) and each.is_readable]


async def _names(inquiry: Inquiry, typed: str) -> list[str]:
    async with inquiry.database.transaction() as tx:
        found = await _under_review(inquiry, tx, other_option(inquiry, "jogador"))
    return completions((each.name for each in found), typed)


@commands.command("ficha aprovar", "Mostra as fichas que esperam, e aprova ou recusa (staff)")
async def review(
    context: Context,
    jogador: Annotated[PersonId | None, Option("De quem é a ficha")] = None,
    nome: Annotated[str | None, Option("Qual ficha", suggest=_names)] = None,
    recusar: Annotated[bool, Option("Recusar, em vez de aprovar?")] = False,
    motivo: Annotated[str, Option("Por que recusa; só quem fez a ficha lê")] = "",
) -> Card:
    if motivo and not recusar:
        raise Refusal("O motivo é para uma recusa. Marque também “recusar”.")
    if not (jogador or nome):
        if recusar:
            raise Refusal("Diga qual ficha recusar, nas opções “jogador” e “nome”.")
        async with context.database.transaction() as tx:
            return await _queue(context, tx)
    async with context.changing_server() as tx:
        found = await _under_review(context, tx, jogador)
        if jogador:
            found += await _kept_out(context, tx, jogador)
        meant = _meant(found, nome)
        [stored] = await sheets.for_update(tx, [meant.id])
        return await _decide(context, tx, stored, motivo if recusar else None)


async def _kept_out(context: Context, tx: Tx, player: str) -> list[StoredSheet]:
    """Return the player's sheets that are in no queue, and yet have something that is unpriced.

    The channel's fight may keep a file with points after the server has changed to another.
    """
    forms = list((await context.forms_in(tx)).values())
    record = await context.fight_to_read(tx)
    if record and not record.fight.closed:
        forms.append(context.game(record).form.under(record.fight.house))
    owned = await context.readable(tx, await sheets.owned(tx, context.request.guild_id, player))
    found = []
    for stored in owned:
        its_forms = [form for form in forms if form.game == stored.system and form.pricing]
        sheet = stored.peek() if its_forms and stored.review is None else None
        if sheet and any(form.unpriced(sheet) for form in its_forms):
            found.append(stored)
    return found


def _meant(found: list[StoredSheet], typed: str | None) -> StoredSheet:
    """Return the sheet of that name or, with no name, the only one that waits."""
    if not found:
        raise Refusal("Não há ficha esperando aprovação com esses dados. Veja /ficha aprovar.")
    if typed is None:
        options = [each for each in found if each.review == "waiting"] or found
        if len(options) > 1:
            raise Refusal(f"Diga qual ficha: {listing((each.name for each in options), 'ou')}.")
        return options[0]
    if len({each.owner for each in found if fold(each.name) == fold(typed)}) > 1:
        raise Refusal("Mais de uma pessoa tem ficha com esse nome. Diga qual, na opção “jogador”.")
    return find_one(typed, lookup.labelled(found), "ficha esperando aprovação").stored


async def _decide(context: Context, tx: Tx, stored: StoredSheet, refusal: str | None) -> Card:
    """Approve the sheet, or refuse it for that reason, and tell its owner where they asked.

    The message is public, so it does not name the sheet, which may be of an NPC yet to appear.
    """
    owner = mention(stored.owner)
    if refusal is None:
        form = context.registry.forms[stored.system]
        await sheets.approve(tx, stored, form.vouched, context.stamp)
        lead = f"✅ {owner}, a sua ficha foi aprovada por {escape(context.caller.name)}."
        lead += await _warning_if_unfit(context, tx, stored)
    else:
        reason = clean_name(refusal, "O motivo", MAX_REASON) if refusal.strip() else ""
        await sheets.refuse(tx, stored, reason, context.stamp)
        see = "Veja o motivo em" if reason else "Confira em"
        lead = f"🚫 {owner}, a sua ficha não foi aprovada. {see} **Ver a ficha**."
    see_it = Link("ficha ver", {"nome": f"#{stored.id}", "jogador": stored.owner})
    card = Card(lead=lead, notify=[stored.owner], rows=[[Button("Ver a ficha", see_it)]])
    channel_id = stored.review_channel or await context.channel_to_reach(tx, stored.owner)
    if channel_id != context.request.channel_id:
        await context.tell(tx, channel_id, card)
        card.notify = ()
    return await context.announce(tx, card)


async def _warning_if_unfit(context: Context, tx: Tx, stored: StoredSheet) -> str:
    """Return a line if the rules still keep the sheet out. Only its own card gives the cause."""
    house = (await context.houses(tx))[stored.system]
    if SYSTEMS[stored.system].inventory.is_fit(house, stored.with_account(stored.sheet)):
        return ""
    title = escape(context.registry.forms[stored.system].under(house).title)
    return (
        f"\n❗ Mas ela não cumpre as regras de {title}, e ainda não dá para jogar com ela. "
        "Veja o que corrigir em **Ver a ficha**."
    )


async def _as_shown(context: Context, tx: Tx, sheet_id: str, version: str) -> StoredSheet:
    """Return the sheet that a button is for, or refuse if it has changed since it was shown."""
    ids = [each.id for each in await _under_review(context, tx, None) if str(each.id) == sheet_id]
    found = [each for each in await sheets.for_update(tx, ids) if each.review == "waiting"]
    if not found:
        raise Refusal("Essa ficha já não espera aprovação. Veja a fila em /ficha aprovar.")
    if found[0].version != version:
        raise Refusal(f"{found[0].name} mudou depois dessa lista. Veja de novo em /ficha aprovar.")
    return found[0]


@commands.command("aprovar", "", typed=False)
async def approve_shown(context: Context, ficha: FromTheButton, versao: FromTheButton) -> Card:
    async with context.changing_server() as tx:
        card = await _decide(context, tx, await _as_shown(context, tx, ficha, versao), None)
        card.leaves = await _queue(context, tx)
    return card


@commands.command("reprovar", "", typed=False)
async def refuse_shown(
    context: Context,
    ficha: FromTheButton,
    versao: FromTheButton,
    motivo: Annotated[str | None, Option("")] = None,
) -> Card:
    """Open the form for a reason or, once it comes back as `motivo`, refuse the sheet."""
    async with context.changing_server() as tx:
        stored = await _as_shown(context, tx, ficha, versao)
        if motivo is not None:
            return await _decide(context, tx, stored, motivo)
    link = Link("reprovar", {"ficha": ficha, "versao": versao, "motivo": ""})
    form = Form("Recusar a ficha", "O motivo, se quiser dar um", link, required=False)
    return Card(form=form, private=True)


async def _queue(context: Context, tx: Tx) -> Card:
    """Return the card with the first few sheets that wait, each with its buttons."""
    waiting = [each for each in await _under_review(context, tx, None) if each.review == "waiting"]
    if not waiting:
        lead = "✅ Nenhuma ficha espera aprovação."
        if not (await context.server(tx)).approves:
            lead += " Para exigi-la, use a opção `aprovar` de `/regras servidor`."
        return Card(lead=lead, private=True)
    forms = await context.forms_in(tx)
    texts: list[str] = []
    rows: list[Row] = []
    for stored in waiting[:MOST_SHOWN]:
        text = _changes(forms[stored.system], stored)
        if texts and sum(map(size, texts)) + size(text) > ROOM:
            break
        texts.append(text)
        rows.append(_buttons(stored))
    rest = waiting[len(rows) :]
    if rest:
        texts.append(f"-# Depois vêm {escape(listing(shorten(each.name, 30) for each in rest))}.")
    title = f"{count(len(waiting), 'ficha espera', 'fichas esperam')} aprovação"
    return Card("\n\n".join(texts), title, rows=rows, tone="notice", private=True)


def _changes(form: AnyForm, stored: StoredSheet) -> str:
    """Describe how a sheet differs from its approved version.

    It is shown whole if it is new, or if that version too has something for staff to judge.
    """
    head = f"{bold(stored.name)} ({escape(form.title)}), de {mention(stored.owner)}"
    if stored.approved is None:
        head += " · nova"
    if unpriced := form.unpriced(stored.sheet):
        things = listing(map(bold, unpriced), most=len(unpriced))
        head += f"\n🔎 Sem preço em pontos, para você julgar: {things}."
    as_read = stored.with_account(stored.sheet)
    if stored.approved is None or (unpriced and form.unpriced(stored.approved.sheet)):
        return "\n".join([head, form.show(as_read), *form.prices(stored.sheet)])
    now = NamedSheet(stored.system, stored.name, stored.sheet)
    changes = differences(form, stored.approved, now) or ["Os valores são os mesmos."]
    doubts = [f"❗ {escape(doubt)}" for doubt in form.doubts(as_read)]
    return "\n".join([head, *changes, *form.prices(stored.sheet), *doubts])


def _buttons(stored: StoredSheet) -> Row:
    name = shorten(stored.name, 30)
    shown = {"ficha": str(stored.id), "versao": stored.version}
    return [
        Button(f"Aprovar {name}", Link("aprovar", shown), "good"),
        Button(f"Recusar {name}", Link("reprovar", shown)),
    ]

"""This module draws a sheet's card, with a control for each thing that can be done to the sheet."""

from collections.abc import Sequence

from bot.commands.books import Books
from bot.dispatch.context import Context
from bot.sheet_files.form import PROFILE, AnyForm
from bot.storage import fights
from bot.storage.database import Tx
from bot.storage.sheets import StoredSheet
from bot.views import glossary
from bot.views.card import MAX_CHOICES, Button, Card, Choice, Link, Menu, Row, in_rows
from bot.views.markup import bold, clip, escape
from bot.views.paging import menu_page
from rules.systems import SYSTEMS
from rules.text.folding import key_of
from rules.text.names import shorten, size

PROFILE_SHOWN = 2500


def sheet_card(
    context: Context, form: AnyForm, lead: str, name: str, sheet: object, notes: Sequence[str] = ()
) -> Card:
    """Return the private card that shows a sheet. Its caller adds any controls."""
    lines = [form.show(sheet), *notes]
    terms = glossary.used(context.registry.presenters[form.game].terms(form.house), lines[0])
    if profile := form.values(sheet).get(PROFILE):
        lines += ["", *_profile_lines(profile)]
    title = f"{name} · {form.title}"
    return Card("\n".join(lines), title, lead, tone="good", private=True, terms=terms)


async def own_sheet_card(
    context: Context, tx: Tx, form: AnyForm, lead: str, stored: StoredSheet
) -> Card:
    """Return the card of the owner's version, with the weapon that the character wields."""
    notes = []
    books = await Books.of(context, tx) if stored.account.wielded else None
    if books and (weapon := books.wielded(stored, stored.account)):
        does = form.line_on(weapon, stored.sheet)
        notes.append(f"🗡️ Empunha {bold(weapon)} nos ataques simples")
        if does:
            notes.append(f"-# {escape(does)}")
    return sheet_card(context, form, lead, stored.name, stored.with_account(stored.sheet), notes)


def _profile_lines(profile: str) -> list[str]:
    """Return the start of a character's story, with each paragraph's label in bold."""
    lines = []
    for paragraph in clip(profile, PROFILE_SHOWN).split("\n\n"):
        label, _, text = paragraph.partition(": ")
        lines.append(f"{bold(label)}: {escape(text)}" if text else escape(label))
    if size(profile) > PROFILE_SHOWN:
        lines.append("-# O resto do perfil sai em `/ficha exportar`.")
    return lines


async def controls(
    context: Context,
    tx: Tx,
    form: AnyForm,
    stored: StoredSheet,
    more: Sequence[Button] = (),
    page: int = 0,
) -> list[Row]:
    """Return a sheet's menus and buttons, for its owner or for staff.

    `more` go after its own buttons, and `page` is that of the catalogue's menu.
    """
    this = f"#{stored.id}"
    is_own = stored.owner == context.caller.id
    whose = {} if is_own else {"jogador": stored.owner}
    buttons = await entering(context, tx, stored)
    if is_own and form.has_points:
        buttons.append(Button("Evoluir", Link("evoluir", {"ficha": this}), "good"))
    buttons.append(Button("Editar", Link("ficha colar", {"nome": this, **whose}), "notice"))
    wounds = SYSTEMS[stored.system].wounds
    if wounds.is_dead(stored.sheet) and await context.is_staff(tx):
        reviving = Link("ficha descansar", {"nome": this, "jogador": stored.owner})
        buttons.append(Button("Trazer de volta", reviving))
    elif wounds.rested(stored.sheet) != stored.sheet and await _rests_at_will(context, tx, form):
        buttons.append(Button("Descansar", Link("ficha descansar", {"nome": this, **whose})))
    if is_own and SYSTEMS[stored.system].activities.listed(form.house):
        buttons.append(Button("Atividades", Link("atividade", {"personagem": this})))
    if is_own:
        adding = Link("preencher", {"comando": form.part_command, "ficha": this})
        buttons.append(Button(form.new_part, adding))
        buttons.append(Button("Mochila", Link("mochila", {"personagem": this})))
        buttons.append(Button("Mostrar", Link("ficha mostrar", {"nome": this})))
        if not stored.in_use:
            buttons.append(Button("Usar esta", Link("ficha usar", {"nome": this})))
        buttons.append(Button("Apagar", Link("ficha apagar", {"nome": this}), "danger"))
    held = [part["nome"] for part in form.values(stored.sheet).get(form.parts, ())]
    menus = []
    if not form.has_points or await context.is_staff(tx):  # Players have Evoluir in its place.
        taking = Link("ficha catalogo", {"ficha": this, **whose, "nome": "", "pagina": ""})
        menus += _catalogue(form, taking, held, page)
    if held:
        removing = Link(form.part_command, {"ficha": this, **whose, "nome": "", "remover": "1"})
        choices = [Choice.of(name, name) for name in held[:MAX_CHOICES]]
        menus.append(Menu(f"Tirar de {form.parts}…", removing, choices))
    return [*menus, *in_rows([*buttons, *more])]


async def _rests_at_will(context: Context, tx: Tx, form: AnyForm) -> bool:
    """Say whether the caller may use /ficha descansar, which an activity may keep to staff."""
    return not SYSTEMS[form.game].activities.resting(form.house) or await context.is_staff(tx)


def about_a_draft(stored: StoredSheet) -> str:
    return (
        f"📝 {bold(stored.name)} está **em criação**: fica salva, mas só joga depois de enviada, "
        "em `/ficha ver`."
    )


async def entering(context: Context, tx: Tx, stored: StoredSheet) -> list[Button]:
    """Return the buttons that bring the caller's own sheet into the channel's open fight.

    A player who has or had a combatant there gets none. A narrator also gets Pôr como NPC.
    A draft gets only the button that sends it, with or without a fight.
    """
    if stored.review == "draft" and stored.owner == context.caller.id:
        label = "Enviar à staff" if await context.needs_approval(tx) else "Concluir"
        return [Button(label, Link("criar o meu enviar", {"ficha": f"#{stored.id}"}), "good")]
    if stored.owner != context.caller.id:
        return []
    record = await fights.open_to(tx, context.request.channel_id, stored.owner, context.recent)
    if not record or record.fight.duel or record.system.key != stored.system:
        return []
    name = shorten(stored.name, 40)
    this = f"#{stored.id}"
    playing = Link("combate entrar", {"personagem": this}, record.id)
    buttons = [Button(f"Jogar com {name}", playing, "good")]
    if stored.owner in record.fight.narrators:
        buttons.append(
            Button("Pôr como NPC", Link("combate npc", {"ficha": this}, record.id), "good")
        )
    return buttons


def _catalogue(form: AnyForm, link: Link, held: Sequence[str], page: int) -> list[Row]:
    """Return a page of the menu of what the sheet may take, if there is anything."""
    held_keys = set(map(key_of, held))
    available = [name for name in form.on_offer() if key_of(name) not in held_keys]
    if not available:
        return []
    shown = menu_page("Pegar do catálogo…", available, page)
    choices = []
    for name in shown.items:
        hint = " · ".join(filter(None, [form.price_of(name), form.line_on(name)]))
        choices.append(Choice.of(name, name, hint=hint))
    if shown.onward:
        choices.append(Choice.of(shown.onward, "", str(shown.number + 1)))
    return [Menu(shown.title, link, choices)]


def ways_to_create(form: AnyForm) -> list[Button]:
    """Return Criar o meu. Without points to spend, that is the form in which one also pastes."""
    pasting = Link("ficha colar", {"sistema": form.game, "nova": "1"})
    if not form.has_points:
        return [Button("Criar o meu", pasting, "good")]
    return [Button("Criar o meu", Link("criar o meu"), "good"), Button("Colar a minha", pasting)]

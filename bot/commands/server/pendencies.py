"""/pendencias shows what waits for the caller and, to staff, all that is open in the server."""

from dataclasses import replace
from functools import partial

from bot.commands.accounts.grading import list_buttons
from bot.commands.accounts.settling import waiting_buttons
from bot.commands.books import Books
from bot.dispatch.context import Context
from bot.dispatch.declarations import Commands
from bot.storage import challenges, fights, notices, rewards, sheets
from bot.storage.database import Tx
from bot.views import accounts, panel
from bot.views.card import Card, Row, Section
from bot.views.markup import bold, clip, count, mention, relative
from bot.views.permissions import staff_channel_warning
from rules.text.lists import listing
from rules.text.names import shorten

MOST_STALLED = 10
MOST_REWARDS = 3
commands = Commands()


@commands.command("pendencias", "O que espera por você; para a staff, tudo o que está aberto")
async def pendencies(context: Context) -> Card:
    guild_id = context.request.guild_id
    person = context.caller.id
    sections: list[Section] = []
    rows: list[Row] = []
    staff_notes = []
    async with context.database.transaction() as tx:
        fight_ids = await fights.awaiting(tx, guild_id, person)
        duels = await challenges.standing(tx, guild_id, context.journal.now())
        is_staff = await context.is_staff(tx)
        if is_staff:
            sections, rows = await _for_staff(context, tx)
            staff_notes = await _notes_for_staff(context, tx)
    card = panel.pendencies(await _lines(context, fight_ids, brief=is_staff), len(fight_ids))
    notes = [card.lead]
    places = [f"<#{each.channel_id}>" for each in duels if each.opponent == person]
    if places:
        notes.append(f"⚔️ Há desafio para você em {listing(dict.fromkeys(places))}.")
    card = replace(card, lead="\n".join(notes + staff_notes).strip(), rows=rows)
    if sections:
        return replace(card, body="", parts=[*card.layout, *sections])
    return card


async def _notes_for_staff(context: Context, tx: Tx) -> list[str]:
    notes = []
    if waiting := await sheets.count_waiting(tx, context.request.guild_id):
        notes.append(f"📋 {count(waiting, 'ficha espera', 'fichas esperam')} em `/ficha aprovar`.")
    if warning := await _about_the_staff_channel(context, tx):
        notes.append(warning)
    return notes


async def _about_the_staff_channel(context: Context, tx: Tx) -> str | None:
    """Return a warning if the bot cannot write in the staff's channel, or has failed to."""
    channel_id = (await context.server(tx)).staff_channel
    if channel_id is None:
        return None
    missing = context.request.lacking_in(channel_id)
    if missing or await notices.is_failing(tx, context.request.guild_id, channel_id):
        return staff_channel_warning(channel_id, missing)
    return None


async def _lines(context: Context, fight_ids: list[int], *, brief: bool) -> list[str]:
    """Return a line for each fight, for as many as fit the card.

    The fights are read one at a time. With `brief`, room is left for the staff's sections.
    """
    lines: list[str] = []
    for fight_id in fight_ids:
        async with context.database.transaction() as tx:
            record = await fights.by_id(tx, fight_id, context.recent)
        if record is None:
            continue
        show = partial(panel.pendency, context.game(record).presenter, record, context.caller.id)
        line = await context.journal.work_out(record, show)
        if not panel.pendencies_fit([*lines, line], brief=brief):
            break
        lines.append(line)
    return lines


async def _for_staff(context: Context, tx: Tx) -> tuple[list[Section], list[Row]]:
    """Return the staff's sections, and the buttons of the rewards that those show.

    One section has the rewards and activities that wait, and another the stillest fights.
    """
    guild_id = context.request.guild_id
    sections = []
    rows = []
    if asked := await rewards.waiting(tx, guild_id, MOST_REWARDS):
        labels = (await Books.of(context, tx)).labels
        lines = []
        for number, each in enumerate(asked, 1):
            reward = each.reward
            if reward.activity:
                what = f"📜 {bold(reward.activity.name)} de {bold(reward.payments[0].name)}"
                rows.append(list_buttons(each.id, number))
            else:
                what = clip("\n".join(accounts.payments(reward, labels)), 500)
                rows.append(waiting_buttons(each.id, number))
            lines.append(f"`{number}` {mention(reward.person)}, em <#{reward.channel_id}>:\n{what}")
        title = _how_many_wait(*await rewards.count_waiting(tx, guild_id))
        sections.append(Section("\n".join(lines), title, "notice"))
    if stalled := await fights.longest_stalled(tx, guild_id, MOST_STALLED):
        lines = [
            f"<#{each.channel_id}> {bold(shorten(each.name, 30))}: "
            f"última jogada {relative(each.moved_at)}"
            for each in stalled
        ]
        total = await fights.count_open(tx, guild_id)
        title = f"Em aberto no servidor ({total}), do mais parado ao menos"
        sections.append(Section("\n".join(lines), title))
    return sections, rows


def _how_many_wait(asked: int, ungraded: int) -> str:
    counts = (asked, "recompensa"), (ungraded, "atividade")
    what = listing(count(amount, noun) for amount, noun in counts if amount)
    return f"{what} {'espera' if asked + ungraded == 1 else 'esperam'} a staff"

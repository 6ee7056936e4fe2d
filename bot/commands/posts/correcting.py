"""Behind a published card: its arithmetic, and correcting its prose."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.options import Option
from bot.commands.posts.checking import read
from bot.storage import corrections, fights, voices
from bot.storage.database import Tx
from bot.storage.fights import Entry, Record
from bot.views import announcement, telling
from bot.views.card import Card, Form, Link
from rules.events import ROLL_MARK, Prose
from rules.refusal import Refusal
from rules.secrecy import Sight

MAX_CORRECTIONS = 20
Number = Annotated[int, Option("", bounds=(0, 10**9))]
commands = Commands()


async def _entry(context: Context, tx: Tx, number: int) -> tuple[Record, Entry]:
    """Of the control's own fight, though the channel may have a newer one."""
    link = context.request.link
    record = await fights.by_id(tx, link.fight) if link and link.fight else None
    here = record and record.channel_id == context.request.channel_id
    if not (record and here and 1 <= number <= record.revision):
        raise Refusal("Já não tenho esse combate guardado.")
    [entry] = await fights.read(tx, record, number, number)
    return record, entry


@commands.command("contas", "", typed=False)
async def show_working(context: Context, acao: Number) -> Card:
    async with context.database.transaction() as tx:
        record, entry = await _entry(context, tx, acao)
    narrates = context.caller.id in record.fight.narrators
    sight = Sight(record.system, entry.fight, context.caller.id, narrates)
    return announcement.working(context.game(record).presenter, entry, sight)


@commands.command("editar", "", typed=False)
async def correct(
    context: Context,
    acao: Number,
    trecho: Number,
    junto: Annotated[bool, Option("")],
    texto: Annotated[str | None, Option("")] = None,
) -> Card:
    async with context.journal.writing(context.request.channel_id) as tx:
        record, entry = await _entry(context, tx, acao)
        prose = next(iter(entry.action.events[trecho:]), None)
        if not isinstance(prose, Prose) or prose.author != context.caller.id:
            raise Refusal("Só quem escreveu esse post pode editá-lo.")
        its_voices = await voices.of_entry(tx, entry)
        its_voices.corrections = await corrections.between(tx, record.id, acao, acao)
        later = its_voices.corrections.setdefault((acao, trecho), [])
        if texto is None:
            options = {
                "acao": str(acao),
                "trecho": str(trecho),
                "junto": str(int(junto)),
                "texto": "",
            }
            current = telling.speech(prose, corrected=later).text
            label = "As ações e os dados não mudam"
            return Card(
                form=Form("Editar o post", label, Link("editar", options, record.id), current),
                private=True,
            )
        if not texto.strip():
            raise Refusal("O texto veio em branco, então o post ficou como estava.")
        await _add(tx, entry, trecho, prose, later, texto.replace(ROLL_MARK, "").strip())
        presenter = context.game(record).presenter
        return announcement.corrected(presenter, entry, its_voices, trecho, with_results=junto)


async def _add(tx: Tx, entry: Entry, place: int, prose: Prose, later: list[str], text: str) -> None:
    if text == telling.speech(prose, corrected=later).text:
        return
    if len(later) >= MAX_CORRECTIONS:
        raise Refusal(f"Um post pode ser editado até {MAX_CORRECTIONS} vezes.")
    await corrections.add(tx, entry.fight_id, entry.number, place, len(later), text)
    later.append(text)


async def follow_edit(context: Context, text: str) -> bool:
    """Whether this message has been played. If so, the chronicle takes its text as it now is."""
    async with context.journal.writing(context.request.channel_id) as tx:
        played = await fights.by_action(tx, context.request.id)
        record = await fights.by_id(tx, played[0]) if played else None
        if not (played and record):
            return False
        [entry] = await fights.read(tx, record, played[1], played[1])
        earlier = await corrections.between(tx, record.id, entry.number, entry.number)
        first_text = entry.action.moves[0].options["texto"]
        for place, prose in enumerate(entry.action.events):
            own = (
                isinstance(prose, Prose) and prose.in_channel and prose.author == context.caller.id
            )
            later = earlier.get((entry.number, place), [])
            if isinstance(prose, Prose) and own and (later or text != first_text):
                with suppress(Refusal):  # the message is played, so its edit is never refused
                    saved = await context.saved_rolls(tx, text)
                    posting = context.game(record).posting
                    reading = read(posting, entry.fight, context.caller.id, text, saved)
                    edited = telling.speech(replace(prose, text=reading.prose())).text
                    await _add(tx, entry, place, prose, later, edited.replace(ROLL_MARK, "🎲"))
    return True

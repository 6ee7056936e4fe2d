"""/rolar and its buttons live here.

In an open fight a roll uses its dice and goes on its record.
"""

from typing import Annotated

from bot.commands.dice.saved_rolls import keep, roll_names, whose
from bot.dispatch.binding import Bound, bind_typed
from bot.dispatch.context import Context
from bot.dispatch.declarations import Commands
from bot.dispatch.options import Option
from bot.dispatch.questions import asking_which
from bot.dispatch.write_path import new_seed
from bot.reading.bracket_words import move
from bot.storage import rolls
from bot.storage.database import Tx
from bot.storage.fights import Record
from bot.storage.rolls import StoredRoll
from bot.views.announcement import roll_card
from bot.views.card import Card, Row
from rules.dice.notation import parse
from rules.dice.rolling import faces_of, roll
from rules.dice.source import Dice
from rules.dice.verifiable import SeededDice
from rules.refusal import Refusal
from rules.table.events import FreeRoll, SecretRoll
from rules.table.move import Move

MAX_DICE_ON_RECORD = 200_000
SPOILER = "||"
RollId = Annotated[str, Option("")]
commands = Commands()


@commands.command("rolar", "Rola dados: d20+5, 4d6k3, 1d6+ataque, ou uma rolagem salva")
async def roll_dice(
    context: Context,
    dados: Annotated[str, Option("Os dados e, se quiser, um rótulo", suggest=roll_names)],
    secreto: Annotated[bool, Option("Mostrar só para você?")] = False,
    salvar: Annotated[str | None, Option("Um nome, para repetir esta rolagem depois")] = None,
    como: Annotated[
        str | None, Option("De quem é a ficha, se você tem várias", suggest=whose)
    ] = None,
) -> Card:
    """Roll, and store the roll for its buttons. One that reads a hidden sheet is always secret."""
    request = context.request
    person = context.caller.id
    typed = "; ".join(line.strip() for line in dados.splitlines() if line.strip())
    is_spoiler = typed.startswith(SPOILER) and typed.count(SPOILER) > 1
    if is_spoiler:
        typed = typed.replace(SPOILER, "")

    def as_typed(notation: str) -> str:
        return f"{SPOILER}{notation}{SPOILER}" if is_spoiler else notation

    def rolling(reading: str) -> Move:
        return move("rolar", dados=as_typed(reading), secreto=secreto, salvar=salvar, como=como)

    async with context.journal.writing(request.channel_id) as tx:
        record = await context.fight_to_read(tx)
        with asking_which(rolling):
            bound = await bind_typed(tx, request.guild_id, person, record, typed, como)
        is_secret = secreto or bound.hidden
        notes = []
        if bound.hidden and not secreto:
            notes.append("Saiu em segredo porque usa uma ficha oculta.")
        undo_rows: list[Row] = []
        if salvar is not None:
            note, undo_rows = await keep(context, tx, record, salvar, bound.notation)
            notes.append(note)
        if record and (record.fight.closed or record.damaged):
            record = None
        thrown, card = await _throw(
            context, tx, record, bound, is_secret=is_secret, is_spoiler=is_spoiler
        )
        stored = StoredRoll(
            action_id=request.id,
            person=person,
            fight_id=record.id if record else None,
            notation=bound.notation if is_secret else as_typed(bound.notation),
            secret_faces=thrown.faces if is_secret else None,
            scope=bound.scope,
        )
        await rolls.add(tx, request.guild_id, stored)
        card.body = "\n".join([card.body, *(f"-# {note}" for note in notes)])
        card.rows = [*card.rows, *undo_rows]
        return card


async def _throw(
    context: Context,
    tx: Tx,
    record: Record | None,
    bound: Bound,
    *,
    is_secret: bool,
    is_spoiler: bool,
) -> tuple[FreeRoll | SecretRoll, Card]:
    """Throw the dice, on the record of this fight if there is one. Return the roll and its card."""
    action_id = context.request.id
    caller = context.caller
    notation, scope, _ = bound
    made: list[FreeRoll | SecretRoll] = []  # `Writer.apply` returns only the card.

    def throw(dice: Dice) -> FreeRoll | SecretRoll:
        if is_secret:  # The fight's seed is published one day, so this has a seed of its own.
            seed = new_seed()
            faces = faces_of(roll(parse(notation), SeededDice(seed, action_id, 0), scope))
            made.append(SecretRoll(caller.id, notation, faces, scope, seed))
        else:
            faces = faces_of(roll(parse(notation), dice, scope))
            made.append(FreeRoll(notation, faces, scope=scope, spoiler=is_spoiler))
        return made[-1]

    if record is None:
        thrown = throw(SeededDice(new_seed(), action_id, 0))
        return thrown, roll_card(thrown, action_id, caller.id, caller.name)
    if record.dice_count > MAX_DICE_ON_RECORD:
        raise Refusal(
            f"Este combate já registrou {MAX_DICE_ON_RECORD} dados, o limite para "
            "rolagens avulsas. Ele continua normalmente; use /rolar em outro canal."
        )
    writer = context.writer(tx, record)
    card = await writer.apply(lambda play: play.emit(throw(play.dice)), settles=False)
    return made[0], card


async def _stored(context: Context, roll_id: str) -> StoredRoll:
    async with context.database.transaction() as tx:
        found = await rolls.in_server(tx, context.request.guild_id, roll_id)
    if not found:
        raise Refusal("Já não tenho essa rolagem guardada. Use /rolar.")
    return found[0]


@commands.command("rolar de novo", "", typed=False)
async def roll_again(context: Context, rolagem: RollId) -> Card:
    stored = await _stored(context, rolagem)
    secret = stored.secret_faces is not None
    if secret and stored.person != context.caller.id:
        raise Refusal("Essa rolagem secreta é de outra pessoa.")
    own = stored.person == context.caller.id  # Anybody else rolls with their own sheet.
    como = stored.scope.whose if own else None
    return await roll_dice(context, stored.notation, secret, como=como or None)


@commands.command("revelar", "", typed=False)
async def reveal(context: Context, rolagem: RollId) -> Card:
    """Show a secret roll to the channel, on the record if the fight that it was made in is open."""
    stored = await _stored(context, rolagem)
    if stored.secret_faces is None or stored.person != context.caller.id:
        raise Refusal("Só quem fez a rolagem secreta pode revelá-la.")
    event = FreeRoll(stored.notation, stored.secret_faces, revealed=True, scope=stored.scope)
    async with context.journal.writing(context.request.channel_id) as tx:
        if not await rolls.reveal(tx, rolagem):
            raise Refusal("Essa rolagem já foi revelada.")
        record = await context.fight_to_read(tx)
        if record and record.id == stored.fight_id and not (record.fight.closed or record.damaged):
            writer = context.writer(tx, record)
            return await writer.apply(lambda play: play.emit(event), settles=False)
    return roll_card(event, rolagem, context.caller.id, context.caller.name)

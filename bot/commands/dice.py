"""/rolar. In an open fight it uses the fight's dice, and goes on the record."""

from typing import Annotated

from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.options import Option
from bot.commanding.write_path import new_seed
from bot.storage import fights, rolls
from bot.storage.rolls import StoredRoll
from bot.views.announcement import roll_card
from bot.views.card import Card
from rules.dice.notation import parse
from rules.dice.rolling import faces_of, roll
from rules.dice.source import Dice
from rules.dice.verifiable import SeededDice
from rules.events import FreeRoll, SecretRoll
from rules.refusal import Refusal

MAX_DICE_ON_RECORD = 200_000
RollId = Annotated[str, Option("")]
commands = Commands()


@commands.command("rolar", "Rola dados: d20+5, 4d6k3, 3#2d6 dano")
async def roll_dice(
    context: Context,
    dados: Annotated[str, Option("Os dados e, depois de um espaço, um rótulo")],
    secreto: Annotated[bool, Option("Mostrar só para você?")] = False,
) -> Card:
    request = context.request
    person = context.caller.id
    expression = parse(dados)
    made: list[FreeRoll | SecretRoll] = []

    def throw(dice: Dice) -> FreeRoll | SecretRoll:
        faces = faces_of(roll(expression, dice))
        made.append(SecretRoll(person, dados, faces) if secreto else FreeRoll(dados, faces))
        return made[-1]

    async with context.journal.writing(request.channel_id) as tx:
        record = await fights.latest(tx, request.channel_id)
        if record and not (record.fight.closed or record.damaged):
            if record.dice_count > MAX_DICE_ON_RECORD:
                raise Refusal(
                    f"Este combate já registrou {MAX_DICE_ON_RECORD} dados, o limite para "
                    "rolagens avulsas. Ele continua normalmente; use /rolar em outro canal."
                )
            writer = context.writer(tx, record)
            card = await writer.apply(lambda play: play.emit(throw(play.dice)), settles=False)
        else:
            record = None
            card = roll_card(
                throw(SeededDice(new_seed(), request.id, 0)),
                request.id,
                person,
                context.caller.name,
            )
        faces = made[0].faces if secreto else None
        stored = StoredRoll(request.id, person, record.id if record else None, dados, faces)
        await rolls.add(tx, request.guild_id, stored)
        return card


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
    return await roll_dice(context, stored.notation, secret)


@commands.command("revelar", "", typed=False)
async def reveal(context: Context, rolagem: RollId) -> Card:
    stored = await _stored(context, rolagem)
    if stored.secret_faces is None or stored.person != context.caller.id:
        raise Refusal("Só quem fez a rolagem secreta pode revelá-la.")
    event = FreeRoll(stored.notation, stored.secret_faces, revealed=True)
    async with context.journal.writing(context.request.channel_id) as tx:
        if not await rolls.reveal(tx, rolagem):
            raise Refusal("Essa rolagem já foi revelada.")
        record = await fights.latest(tx, context.request.channel_id)
        if record and record.id == stored.fight_id and not (record.fight.closed or record.damaged):
            writer = context.writer(tx, record)
            return await writer.apply(lambda play: play.emit(event), settles=False)
    return roll_card(event, rolagem, context.caller.id, context.caller.name)

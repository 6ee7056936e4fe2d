"""The three ways to post. All of them end in `publish`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from bot.commanding import lookup
from bot.commanding.commands import Commands
from bot.commanding.context import Context
from bot.commanding.options import Option
from bot.commanding.request import Said
from bot.commanding.voice import speakers
from bot.commanding.write_path import Writer
from bot.commands.posts import correcting
from bot.commands.posts.checking import PostStep, listed, near_miss, read
from bot.commands.suggestions import As
from bot.inputs.brackets import has_action
from bot.storage import drafts
from bot.storage.database import Repeated, Unavailable
from bot.storage.documents import Draft
from bot.views.card import MAX_FORM_TEXT, MAX_ID, Card, Form, Link
from bot.views.markup import escape
from rules.move import Move
from rules.names import fold, size
from rules.refusal import Refusal

commands = Commands()


class KeptInDraft(Refusal):
    """A refused post whose text can be taken up again from the draft."""


@commands.command("post", "Seu turno inteiro: a cena, com as ações entre colchetes")
async def post(
    context: Context,
    texto: Annotated[
        str | None, Option("Ergo o escudo. [defesa] [ataque Ogro] Em branco, abre um formulário")
    ] = None,
    como: As = None,
) -> Card:
    if context.request.said:
        return await _from_message(context, context.request.said, texto or "")
    if texto is None:
        return await _form(context, como)
    from_form = context.request.link is not None
    try:
        async with context.writing() as writer:
            return await publish(context, writer, texto, como, from_draft=from_form)
    except Refusal as cause:
        if await _keep(context, texto, from_form=from_form):
            raise KeptInDraft(str(cause)) from None
        raise


async def _form(context: Context, como: str | None) -> Card:
    record = await context.fight()
    speakers(record.fight, context.caller, como)  # so that nobody writes in vain
    async with context.database.transaction() as tx:
        draft = await drafts.load(tx, *context.draft_key)
    link = Link("post", {"texto": "", "como": como} if como else {"texto": ""}, record.id)
    if size(link.code) > MAX_ID:
        raise Refusal("Esse nome não cabe no formulário. Use só o começo dele, ou os colchetes.")
    return Card(form=writing_form(draft, link, required=True), private=True)


def writing_form(draft: Draft, link: Link, *, required: bool) -> Form:
    if size(draft.prose) > MAX_FORM_TEXT:
        raise Refusal(
            f"O texto do rascunho passa dos {MAX_FORM_TEXT} caracteres que cabem no formulário. "
            "Publique-o como está, em Minha vez."
        )
    return Form("Seu post", "A cena, com as ações entre [colchetes]", link, draft.prose, required)


async def _keep(context: Context, text: str, *, from_form: bool) -> bool:
    """It never takes the place of other writing; the refusal brings the text back regardless."""
    with suppress(Unavailable):
        async with context.journal.writing(context.request.channel_id) as tx:
            draft = await drafts.take(tx, *context.draft_key)
            free = from_form or draft.refused or not draft.prose
            if free and text.strip() and size(text) <= MAX_FORM_TEXT:
                kept = replace(draft, prose=text, refused=not from_form, version=draft.version + 1)
                await drafts.save(tx, *context.draft_key, kept)
                return True
    return False


async def _from_message(context: Context, said: Said, text: str) -> Card:
    """An empty card is no answer: a message that only mentions the bot is none of its business."""
    if said.author not in (None, context.caller.id):
        raise Refusal("Essa mensagem é de outra pessoa. Só quem a escreveu pode jogá-la.")
    if await correcting.follow_edit(context, text):
        raise Repeated
    if not (said.asked or await _has_brackets(context, text)):
        return Card()
    async with context.writing() as writer:
        # A proxied message goes out under its character's name.
        own = lookup.controlled(writer.record.fight, context.caller.id)
        proxied = (f"#{c.id}" for c in own if not said.author and fold(c.name) == fold(said.name))
        return await publish(context, writer, text, next(proxied, None))


async def _has_brackets(context: Context, text: str) -> bool:
    record = await context.find_fight()
    if record is None or record.fight.closed:
        return any(has_action(text, game.posting.verbs) for game in context.registry.games.values())
    async with context.database.transaction() as tx:
        saved = await context.saved_rolls(tx, text)
    reading = read(context.game(record).posting, record.fight, context.caller.id, text, saved)
    if reading.near_misses and not reading.brackets:
        raise Refusal(near_miss(reading))
    return bool(reading.brackets)


async def publish(
    context: Context,
    writer: Writer,
    text: str,
    como: str | None = None,
    picked: Sequence[Move] = (),
    *,
    from_draft: bool = False,
) -> Card:
    caller = context.caller
    fight = writer.record.fight
    posting = context.game(writer.record).posting
    if caller.id not in fight.narrators and not lookup.controlled(fight, caller.id):
        raise Refusal("Você não tem personagem neste combate. Entre com /combate entrar.")
    reading = read(posting, fight, caller.id, text, await context.saved_rolls(writer.tx, text))
    if not (picked or reading.text.strip()):
        raise Refusal("O post está vazio. Escreva algo ou escolha uma ação.")
    in_channel = context.request.said is not None
    step = PostStep(posting, caller, reading, como, picked, in_channel)
    moves = [Move("post", {"texto": text}), *picked, *(move for _, move in reading.actions)]
    writer.author = writer.author._replace(command="post", moves=moves)
    # Cleared first, since the post itself may bring the prose of an order back to the draft.
    draft = await drafts.take(writer.tx, *context.draft_key)
    if draft.prose and (from_draft or draft.refused):
        await drafts.save(writer.tx, *context.draft_key, replace(draft, prose="", refused=False))
    card = await writer.apply(step)
    draft = await drafts.load(writer.tx, *context.draft_key)
    last = step.made or (draft.last if draft.fight_id == writer.record.id else [])
    following = Draft(
        prose=draft.prose, fight_id=writer.record.id, last=last, version=draft.version + 1
    )
    await drafts.save(writer.tx, *context.draft_key, following)
    if card.private:
        card.body = "\n".join([*listed(step.planned), card.body])
    if reading.near_misses:
        card.lead = f"{card.lead}\n-# {escape(near_miss(reading))}".strip()
    return card

"""A post comes as /post, as an ordinary message or from a draft. All three end in `publish`."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from bot.commands.posts import messages
from bot.commands.posts.calling import CallOption
from bot.commands.posts.checking import listed, read
from bot.commands.posts.correcting import EditNote
from bot.commands.posts.draft_editing import hold
from bot.commands.posts.public_refusals import for_the_channel
from bot.commands.posts.step import Held, NothingToPlay, PostStep, Submission
from bot.commands.posts.taking_part import is_newcomer, rehearse_entrance, require_a_part
from bot.commands.suggestions import VoiceOption
from bot.dispatch import kept_text, post_pictures, voice
from bot.dispatch.context import Context
from bot.dispatch.declarations import Commands
from bot.dispatch.options import Option
from bot.dispatch.post_pictures import UPLOAD, PictureKey
from bot.dispatch.questions import Question, amended
from bot.dispatch.write_path import Writer
from bot.reading.bracket_words import move
from bot.reading.brackets import BadBracket
from bot.reading.scanning import ONLY_PROSE
from bot.storage import drafts, fights, receipts
from bot.storage.database import Conflict, Repeated, Unavailable
from bot.storage.drafts import NOTHING_ENCLOSED, Draft
from bot.views import turns
from bot.views.card import MAX_FORM_TEXT, Button, Card, File, Form, Link, given
from rules.refusal import Refusal
from rules.text.asides import is_all_out_of_character
from rules.text.names import size

NO_ACTION = "Não achei ação nem rolagem nessa mensagem, então não joguei nada."
commands = Commands()


class KeptInDraft(Refusal):
    """A post was refused for this `cause`, and its text can be taken up again from the draft."""

    def __init__(self, cause: Refusal) -> None:
        super().__init__(str(cause))
        self.cause = cause


@commands.command("post", "Seu turno inteiro: escreva a cena, e o bot entende as ações", [UPLOAD])
async def post(
    context: Context,
    texto: Annotated[
        str | None, Option("Desvio do golpe e ataco o ogro. Em branco, abre um formulário")
    ] = None,
    como: VoiceOption = None,
    chamar: CallOption = None,
    figura: PictureKey = "",
) -> Card:
    """Publish a typed text, a form's text or an ordinary message. With no text, open the form."""
    said = context.request.said
    if texto is None and not said:
        return await _form(context, como, chamar, figura)
    text = texto or ""
    if said:
        verdict = await messages.triage(context, said, text)
        if isinstance(verdict, EditNote):
            return Card(lead=verdict.text)
        if verdict is messages.Verdict.ALREADY_PLAYED:
            raise Repeated
        if verdict is messages.Verdict.NOT_A_POST:
            return Card()  # An empty card means that the bot stays silent.
    link = context.request.link
    from_form = link is not None and link.command == "post"
    text = await messages.without_tag(context, text, said)
    submission = Submission(text, como, chamar=chamar, picture=figura)
    try:
        return await _publish_or_hold(context, submission, from_form=from_form)
    except Refusal as raised:
        cause = raised
        if said and not said.asked:
            cause = await for_the_channel(context, raised, text)
        is_a_remark = said and is_all_out_of_character(text)  # It takes no post's place.
        if not is_a_remark and await _keep(context, submission, from_form=from_form):
            raise KeptInDraft(cause) from None
        raise cause from None


async def _publish_or_hold(context: Context, post: Submission, *, from_form: bool) -> Card:
    """Publish the text or, if it had to be read, show that reading in its author's draft."""
    said = context.request.said
    try:
        async with context.writing() as writer:
            if bearer := messages.borne_by(writer.record.fight, context.caller.id, said):
                post = replace(post, como=bearer)
            if from_form:
                await _count_as_the_drafts_message(context, writer)
            return await publish(context, writer, post, from_form=from_form)
    except Held as held:
        return await hold(context, post, held.suggestion, from_form=from_form)
    except NothingToPlay:
        if said and not said.mentions:
            return Card()
        raise Question(NO_ACTION, {ONLY_PROSE: context.move}) from None


async def _count_as_the_drafts_message(context: Context, writer: Writer) -> None:
    """If the form opened with the text of an ordinary message, the post counts as that message."""
    if await receipts.was_applied(writer.tx, context.request.id):
        raise Repeated
    draft = await drafts.load(writer.tx, *context.draft_key)
    await messages.standing_for(context, writer, draft.enclosed.rewritten().message)


async def _form(context: Context, como: str | None, chamar: str | None, picture: str) -> Card:
    record = await context.fight()
    if not is_newcomer(record.fight, context.caller.id):
        voice.speakers(record.fight, context.caller, como)  # So that nobody writes in vain.
    async with context.database.transaction() as tx:
        draft = await drafts.load(tx, *context.draft_key)
    link = Link("post", {"texto": "", **given(como=como, chamar=chamar)}, record.id)
    draft.picture = picture or draft.picture
    return writing_form(draft, link, required=not draft.picture)


def writing_form(draft: Draft, link: Link, *, required: bool) -> Card:
    """Return the form with the draft's prose in it or, if that is too long, the prose as a file."""
    if size(draft.prose) <= MAX_FORM_TEXT:
        if draft.picture:
            link = replace(link, options={**link.options, "figura": draft.picture})
        label = "A cena, com o que você faz"
        form = Form("Seu post", label, link, draft.prose, required, takes_picture=True)
        return Card(form=form, private=True)
    return Card(
        lead=f"⚠️ O texto do rascunho passa dos {MAX_FORM_TEXT} caracteres do formulário. Ele está "
        "no anexo: guarde-o, e esvazie o rascunho para escrever de novo.",
        files=[File("rascunho.txt", draft.prose.encode("utf-8-sig", "replace"))],
        rows=[[Button("Esvaziar o texto", Link("rascunho escrever", {"texto": " "}))]],
        private=True,
    )


async def _keep(context: Context, post: Submission, *, from_form: bool) -> bool:
    """Keep a refused post, and tell whether the form now opens with it.

    It is set aside if the form cannot hold it, or if its author is writing something else there.
    """
    text = post.text
    if not text.strip():
        return False
    with suppress(Unavailable):
        async with context.journal.writing(context.request.channel_id) as tx:
            draft = await drafts.take(tx, *context.draft_key)
            message = messages.source_of(context.request)
            if from_form:
                message = draft.enclosed.rewritten().message
            kept_text.give_way(draft, text, context.request.id, post.picture)
            fits = (from_form or not (draft.prose or draft.picture)) and size(text) <= MAX_FORM_TEXT
            if fits:
                after = drafts.Position(*await fights.position(tx, context.request.channel_id))
                draft.write(text, refused_in=context.request.id, after=after)
                draft.enclosed = post.enclosures(message)
            else:
                draft.put_aside(text, post.enclosures(message))
            await drafts.save(tx, *context.draft_key, draft)
        return fits
    return False


async def publish(
    context: Context,
    writer: Writer,
    post: Submission,
    *,
    from_form: bool = False,
    version: int | None = None,
) -> Card:
    """Play the post's picked moves and its text as one entry, and start the next draft.

    `version` is that of the draft that is being published, if one is. `from_form` says that the
    text came from the form of /post, which had opened with the draft's prose.
    """
    caller = context.caller
    fight = writer.record.fight
    posting = context.game(writer.record).posting
    entering = None
    if is_newcomer(fight, caller.id):
        entering, fight = await rehearse_entrance(context, writer, post.como)
    require_a_part(fight, caller.id)
    said = context.request.said
    text = post.text
    saved = await context.saved_rolls(writer.tx, text)
    reading = await writer.worked_out(lambda: read(posting, fight, caller.id, text, saved), text)
    if not (post.picked or post.picture or reading.text.strip()):
        raise Refusal("O post está vazio. Escreva algo ou escolha uma ação.")
    picture = await post_pictures.allowed(context, writer.tx, writer.record, post.picture)
    portrait = await voice.portrait_of(writer.tx, writer.record, caller, post.como)
    post = replace(post, picture=picture, portrait=portrait)
    step = PostStep(posting, caller, reading, post, said, entering)
    written = move("post", proxy=bool(said and said.author is None))
    in_the_text = [action for _, action in post.as_agreed(reading).actions]
    moves = [amended(written, texto=text), *post.picked, *in_the_text]
    writer.author = writer.author._replace(command="post", moves=moves)
    card = await _apply_or_ask(context, writer, step)
    await _start_next_draft(context, writer, step, text, from_form=from_form, version=version)
    if card.private:
        card.body = "\n".join([*listed(step.planned), card.body])
    elif step.reminder:
        card.lead = f"{card.lead}\n{step.reminder}".strip()
        card.rows = card.rows or [[turns.my_turn(writer.record.id)]]
    return card


async def _apply_or_ask(context: Context, writer: Writer, step: PostStep) -> Card:
    """Apply the post. A bracket that can be read in other ways becomes a question."""
    try:
        is_overheard = step.said is not None and not (step.said.asked or step.said.mentions)
        return await writer.apply(step, only_news=is_overheard)
    except BadBracket as cause:
        if isinstance(cause.__cause__, Question):
            raise Question(str(cause), cause.__cause__.answers, fight=writer.record.id) from cause
        if not cause.rewritten:
            raise
        answers = {
            label: amended(context.move, texto=text) for label, text in cause.rewritten.items()
        }
        raise Question(str(cause), answers, fight=writer.record.id) from cause


async def _start_next_draft(
    context: Context,
    writer: Writer,
    step: PostStep,
    text: str,
    *,
    from_form: bool,
    version: int | None,
) -> None:
    """Replace the author's draft. Prose that this post did not come from is kept."""
    draft = await drafts.take(writer.tx, *context.draft_key)
    if version is not None:
        if version != draft.version:
            raise Conflict
        draft.write("")
    kept_text.give_way(draft, text, context.request.id, step.post.picture)
    last = step.made
    if not last and draft.fight_id == writer.record.id:
        last = draft.last
    following = Draft(
        prose="" if from_form else draft.prose,
        enclosed=NOTHING_ENCLOSED if from_form else draft.enclosed,
        set_aside=draft.set_aside,
        enclosed_aside=draft.enclosed_aside,
        fight_id=writer.record.id,
        last=last,
        version=draft.version + 1,
    )
    await drafts.save(writer.tx, *context.draft_key, following)

"""This module loads a person's draft, changes it and saves it, for each command that edits one."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace

from bot.commands.posts.draft_card import DraftEditor
from bot.commands.posts.messages import source_of
from bot.commands.posts.step import Submission
from bot.commands.posts.taking_part import as_if_entered, is_newcomer, require_a_part
from bot.dispatch import kept_text, post_pictures
from bot.dispatch.context import Context
from bot.storage import drafts, fights
from bot.storage.drafts import Draft, Suggestion
from bot.views.card import Card

PICKS_DROPPED = "Vale o que está no texto: o que você tinha escolhido nos menus saiu."


def change_nothing(_: object) -> None:
    pass


async def edit_draft(
    context: Context,
    work: Callable[[DraftEditor], object],
    show: Callable[[DraftEditor], Card] = DraftEditor.card,
    *,
    first: Callable[[Draft], None] = change_nothing,
    just_read: Suggestion | None = None,
) -> Card:
    """Load the caller's draft, do the `work` on it, save it, and return the card that `show` draws.

    `first` changes the draft before it is checked. A newcomer is taken to have entered.
    The odds in the menus are slow, so they are worked out off the event loop and between two
    transactions. What is saved is what the card shows.
    """
    caller = context.caller
    async with context.database.transaction() as tx:
        record = context.checked(await context.fight_to_read(tx))
        require_a_part(record.fight, caller.id)
        as_read = await drafts.read(tx, *context.draft_key)
        stored = as_read.draft
        draft = deepcopy(stored)
        if await kept_text.is_outdated(tx, record, caller.id, draft):
            draft.put_prose_aside()
        first(draft)
        saved = await context.saved_rolls(tx, draft.prose)
    if draft.prose and is_newcomer(record.fight, caller.id):
        record = await as_if_entered(context, record, draft.enclosed.como or None)

    def render() -> tuple[DraftEditor, Card]:
        editor = DraftEditor(context.game(record), record, caller.id, draft, saved, just_read)
        work(editor)
        if (editor.draft.moves, editor.draft.suggestion) != (stored.moves, stored.suggestion):
            editor.draft.version += 1
        return editor, show(editor)

    editor, card = await context.journal.in_a_thread(record.guild_id, render)
    if editor.draft != stored:
        async with context.journal.writing(record.channel_id) as tx:
            await drafts.save_over(tx, *context.draft_key, editor.draft, as_read)
    if card.private and editor.shows_its_post:
        picture = editor.draft.picture
        card = await post_pictures.shown_with(context.database, context.request, card, picture)
    return replace(card, replaces=is_on_the_draft(context))


def is_on_the_draft(context: Context) -> bool:
    """Say whether the request comes from a control of the private draft, which is then redrawn.

    Minha vez and a post open a new card. So does a public reply's button, which has `de`.
    """
    request = context.request
    return request.command.startswith("rascunho ") and "de" not in request.options


async def hold(
    context: Context, post: Submission, just_read: Suggestion | None, *, from_form: bool
) -> Card:
    """Put a post in its author's draft, and return the card that shows how it was read.

    Other prose that was there is set aside, unless the form had opened with it.
    """
    request = context.request
    said = request.said
    text = post.text
    async with context.database.transaction() as tx:
        position = drafts.Position(*await fights.position(tx, request.channel_id))

    had_picks = False

    def put_in(draft: Draft) -> None:
        nonlocal had_picks
        had_picks = bool(draft.picks)
        message = source_of(request)
        if from_form:
            message = draft.enclosed.rewritten().message
        kept_text.give_way(draft, text, request.id, post.picture)
        if not (from_form or (draft.prose, draft.picture) == (text, post.picture)):
            draft.put_prose_aside()
        draft.write(text, refused_in=request.id, after=position)
        draft.moves, draft.repeated, draft.touched = [], [], True
        draft.enclosed = post.enclosures(message)

    def tell_of_the_picks(editor: DraftEditor) -> None:
        if had_picks:
            editor.notes.append(PICKS_DROPPED)

    is_public = said is not None and not said.asked
    show = DraftEditor.public_reply if is_public else DraftEditor.card
    return await edit_draft(context, tell_of_the_picks, show, first=put_in, just_read=just_read)

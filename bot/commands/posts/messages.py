"""This module decides whether an ordinary message is a post and whose, and makes it count once.

A proxy, such as Tupperbox, deletes a message that bears a tag and sends a copy under a character's
name. The bot may see both. A message is described by an `OfferedMessage`, whose `author` is None
for such a copy, and whose `asked` says that somebody used Jogar este post on it.
"""

import re
from dataclasses import replace
from enum import Enum, auto

from bot.commands.posts.correcting import EditNote, Followed, follow_edit
from bot.commands.posts.step import is_a_turn
from bot.commands.posts.suggesting import has_a_move_to_make
from bot.dispatch import lookup
from bot.dispatch.context import Context
from bot.dispatch.inquiry import Inquiry
from bot.dispatch.request import OfferedMessage, Request
from bot.dispatch.write_path import Writer
from bot.reading.scanning import OFF, has_bracket
from bot.storage import fights, receipts
from bot.storage.database import Tx
from bot.storage.drafts import SourceMessage
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from rules.table.fight import AnyFight, Combatant, Person
from rules.table.secrecy import Sight
from rules.text.asides import is_all_out_of_character
from rules.text.folding import words_of

# This finds a proxy's tag at the start of a message, such as `ana:`. `off:` is no tag.
PROXY_TAG = re.compile(
    rf"(?!(?i:{OFF})\b)(?:[a-z]\w{{0,11}}|[^\W0-9]\w?)[:;>]{{1,2}}(?![/)])[ \t]*"
)
LONGEST_TAGS = 40  # A proxy's copy lacks at most this many characters of its original.
# The ids of messages sent a minute apart differ by this much: above its lowest 22 bits, an id holds
# its time in milliseconds.
A_MINUTE = 60_000 << 22
ONLY_THE_ROLE = (
    "Você mencionou o meu cargo, e assim o Discord não me mostra o texto. Mencione o bot mesmo, ou "
    "segure a mensagem e use Apps › Jogar este post."
)


class Verdict(Enum):
    """This is what an ordinary message turns out to be."""

    NEW_POST = auto()  # It is to be played.
    NOT_A_POST = auto()  # It is mere talk, so the bot stays silent.
    ALREADY_PLAYED = auto()  # It must not be played a second time.


async def without_tag(context: Context, text: str, said: OfferedMessage | None) -> str:
    """Return a person's message without its proxy tag. A proxy's copy has lost its tag already.

    Only a letter, or a short form of a name that its author plays, is a tag. `cuidado:` is writing.
    """
    tag = PROXY_TAG.match(text) if said and said.author else None
    if tag is None:
        return text
    word = words_of(tag[0])[0]
    record = await context.find_fight()
    own = lookup.controlled(record.fight, context.caller.id) if record else []
    is_a_tag = len(word.rstrip("0123456789")) == 1 or any(_is_short_for(word, c.name) for c in own)
    return text[tag.end() :] if is_a_tag else text


def _is_short_for(word: str, name: str) -> bool:
    words = words_of(name)
    initials = "".join(each[0] for each in words)
    return word == initials or any(each.startswith(word) for each in words)


def source_of(request: Request) -> SourceMessage | None:
    """Return what a draft keeps of the request's ordinary message, if it has one."""
    said = request.said
    if said is None:
        return None
    return SourceMessage(request.id, "" if said.author else said.name)


async def standing_for(context: Context, writer: Writer, source: SourceMessage | None) -> Context:
    """Make the post count as the message that its text came from, and return its context then.

    Unless the text was rewritten, the post then does not repeat it.
    """
    if source is None:
        return context
    if await receipts.was_applied(writer.tx, source.action_id):
        if source.is_rewritten:
            return context
        raise Refusal("Essa mensagem já foi jogada. Cada uma conta uma vez só.")
    await receipts.stamp(writer.tx, context.request.id, context.journal.now())
    writer.author = writer.author._replace(action_id=source.action_id)
    if source.is_rewritten:
        return context
    caller = context.caller
    author = None if source.proxy else caller.id
    said = OfferedMessage(author, source.proxy or caller.name, asked=True)
    return replace(context, request=replace(context.request, id=source.action_id, said=said))


async def identified(inquiry: Inquiry, tx: Tx, said: OfferedMessage) -> Request:
    """Return the request under the id that its message counts as.

    A proxy's copy has its original's id. A message whose post was undone gets a new one when it is
    edited or offered again.
    """
    request = inquiry.request
    record = await inquiry.fight_to_read(tx)
    if record is None:
        return request
    first_id = action_id = await _twin(tx, record, request, said) or request.id
    tries = 1
    while played := await fights.undone_action(tx, record.id, action_id):
        if not (said.asked or said.edited_at > played.at):
            break
        tries += 1
        action_id = f"{first_id}.{tries}"
    return replace(request, id=action_id)


async def _twin(
    tx: Tx, record: fights.Record, request: Request, said: OfferedMessage
) -> str | None:
    """Return the id of a played message that is this one's original, or its copy."""
    sent = int(request.id.removeprefix("m"))
    text = str(request.options.get("texto", ""))
    near = await fights.actions_between(tx, record.id, f"m{sent - A_MINUTE}", f"m{sent + A_MINUTE}")
    bearer = _bearer(record.fight, said)
    is_plainly_own = said.author or (bearer and bearer.owner == request.caller.id)
    for action in near:
        options = action.moves[0].options
        one_is_a_copy = ("proxy" in options) != (said.author is None)
        same_author = action.person == request.caller.id or not is_plainly_own
        if one_is_a_copy and same_author and _differ_by_tags(text, str(options["texto"])):
            # This drops the number that `identified` adds to a message that is played again.
            return action.id.partition(".")[0]
    return None


def _differ_by_tags(*texts: str) -> bool:
    """Say whether the longer text is the shorter one with only a proxy's tags around it."""
    copy, original = sorted(texts, key=len)
    tags = original.replace(copy, "", 1)
    return bool(copy) and copy in original and len(tags) <= LONGEST_TAGS and not has_bracket(tags)


def _bearer(fight: AnyFight, said: OfferedMessage | None) -> Combatant | None:
    """Return the combatant whose name comes first in the name on a proxy's message.

    Of two names that start at the same place, the longer wins. An NPC's number may be left out.
    """
    if not said or said.author:
        return None
    borne = f" {' '.join(words_of(said.name))} "
    found = []
    for combatant in fight.present:
        whole = " ".join(words_of(combatant.name))
        names = {whole}
        if combatant.npc:
            names.add(whole.rstrip("0123456789 "))
        for name in names:
            if name and f" {name} " in borne:
                found.append((borne.index(f" {name} "), -len(name), combatant.id))
    if not found:
        return None
    _, _, combatant_id = min(found)
    bearer: Combatant = fight[combatant_id]
    return bearer


def borne_by(fight: AnyFight, person: Person, said: OfferedMessage | None) -> str | None:
    """Return the combatant that a proxy's message is sent as, in the form of the option `como`.

    Return None if its name does not tell which one. Refuse one that the person does not control.
    """
    bearer = _bearer(fight, said)
    if said is None or bearer is None:
        return None
    if bearer not in lookup.controlled(fight, person):
        raise Refusal(f"Essa mensagem é de {bearer.name}. Só quem a escreveu pode jogá-la.")
    says_which = set(words_of(bearer.name)) <= set(words_of(said.name))
    return f"#{bearer.id}" if says_which else None


async def triage(context: Context, said: OfferedMessage, text: str) -> Verdict | EditNote:
    """Decide what to do with a message. One that has already been played is followed as an edit.

    A note about the edit is returned only if the bot saw the edit go by, unasked.
    """
    if said.author not in (None, context.caller.id):
        raise Refusal("Essa mensagem é de outra pessoa. Só quem a escreveu pode jogá-la.")
    followed = await follow_edit(context, await without_tag(context, text, said), said)
    if isinstance(followed, EditNote) and not said.asked:
        return followed
    if followed is not Followed.NOT_PLAYED:
        return Verdict.ALREADY_PLAYED
    if await _is_a_post(context, said, text):
        return Verdict.NEW_POST
    return Verdict.NOT_A_POST


async def _is_a_post(context: Context, said: OfferedMessage, text: str) -> bool:
    """Say whether to play a message. With no mention, it must be a participant's."""
    if said.asked or (said.mentions == "bot" and has_bracket(text)):
        return True
    record = await context.find_fight()
    fight = record.fight if record and not record.fight.closed else None
    takes_part = fight is not None and context.caller.id in (*fight.narrators, *fight.people)
    if said.mentions == "role" and not text and takes_part:
        raise Refusal(ONLY_THE_ROLE)
    if said.mentions == "bot" and fight and text and not is_all_out_of_character(text):
        return takes_part or fight.between_fights  # A first post brings its author into a scene.
    if said.mentions == "bot" and takes_part and fight and text:
        return has_a_move_to_make(Sight.of(SYSTEMS[fight.system], fight, context.caller.id))
    if fight and text and _is_in_it(fight, context.caller.id) and is_a_turn(fight, text):
        return True
    return has_bracket(text) and (takes_part or bool(said.mentions))


def _is_in_it(fight: AnyFight, person: Person) -> bool:
    """Say whether the person narrates or has a character here now. One who has left does not."""
    return person in fight.narrators or bool(lookup.controlled(fight, person))

"""The stored form of a draft, and the queries on drafts. A person has one in each channel."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlalchemy import and_, bindparam, delete, insert, select, update

from bot.storage import codec
from bot.storage.database import AnyRow, Conflict, Tx, write_quickly
from bot.storage.tables import drafts
from rules.table.fight import Person
from rules.table.move import Move

MAX_SET_ASIDE = 10
ONLY_A_PICTURE = "🖼️"  # A picture that has no words is set aside with this text.
FIRST_FORMAT_TO_SET_ASIDE = 5


class Position(NamedTuple):
    """A position names a fight, and says how many entries it had at some moment."""

    fight_id: int
    revision: int


NOWHERE = Position(0, 0)


@dataclass(frozen=True)
class ReadMove:
    """It is a move that the bot read in a text, with the words in which its author was shown it."""

    move: Move
    label: str
    place: int = field(default=0, compare=False)  # Its evidence starts here in the text.


@dataclass(frozen=True)
class Suggestion:
    """It is the bot's reading of a text: what would be played besides the exact brackets."""

    moves: list[ReadMove]
    brackets: list[str]  # It stands for these brackets, which were not exact.
    # Each says what the text seems to ask for and cannot have, and why.
    left_out: list[str] = field(default_factory=list, compare=False)
    # Its author has used the menus since. Its moves are now the draft's, and it is not read again.
    is_taken_over: bool = False
    # Once it is taken over, these are the words in which the whole post was last shown.
    labels: list[str] = field(default_factory=list)
    # Each says what the text left open, and what the reading chose.
    guesses: list[str] = field(default_factory=list, compare=False)


@dataclass(frozen=True)
class SourceMessage:
    """It is the ordinary message that a draft's prose came from, which counts only once."""

    action_id: str
    proxy: str = ""  # If a webhook sent it, this is the name on it.
    is_rewritten: bool = False  # The prose is no longer what the channel has read.


@dataclass(frozen=True)
class Enclosures:
    """These came with a post's prose, and go wherever it goes."""

    como: str = ""  # It says who acts.
    chamar: str = ""  # It says whom to call.
    picture: str = ""  # This is a picture's key.
    message: SourceMessage | None = None

    def rewritten(self) -> "Enclosures":
        """Return them as they go on with a new version of the prose."""
        if self.message is None:
            return self
        return replace(self, message=replace(self.message, is_rewritten=True))


NOTHING_ENCLOSED = Enclosures()


@dataclass(kw_only=True)
class Draft:
    """A draft is a person's next post in a channel: its prose and its moves."""

    prose: str = ""
    refused: bool = False  # The prose is a refused post's, and gives way to any other writing.
    refused_in: str = ""  # This is the id of the request that was refused.
    refused_after: Position = NOWHERE  # The channel's fight stood here then.
    set_aside: list[str] = field(default_factory=list)  # No post sends these. The newest is last.
    fight_id: int | None = None  # The moves are for this fight.
    moves: list[Move] = field(default_factory=list)
    # The bot proposed these of the moves, from `last` or the prose. The author picked the rest.
    repeated: list[Move] = field(default_factory=list)
    touched: bool = False  # Until it is touched, it starts from `last` whenever it is opened.
    last: list[Move] = field(default_factory=list)  # These were the moves of the last post.
    actor: int | None = None  # The menus are for this combatant, once one has been picked.
    suggestion: Suggestion | None = None  # This was read in the prose.
    enclosed: Enclosures = NOTHING_ENCLOSED
    enclosed_aside: dict[str, Enclosures] = field(default_factory=dict)  # Its keys are set aside.
    version: int = 0  # A button publishes only the version that it was shown with.

    def write(self, prose: str, *, refused_in: str = "", after: Position = NOWHERE) -> None:
        """Replace the prose. If it comes from a refused post, `refused_in` is that request's id."""
        self.prose = prose
        self.refused = bool(refused_in)
        self.refused_in = refused_in
        self.refused_after = after
        self.version += 1
        if self.suggestion:  # What was read in the old prose goes with it.
            self.moves = self.moves_to_play
            self.repeated = []
        self.suggestion = None
        self.enclosed = NOTHING_ENCLOSED

    @property
    def picture(self) -> str:
        """Return the key of the picture that goes with the prose, if there is one."""
        return self.enclosed.picture

    @picture.setter
    def picture(self, key: str) -> None:
        self.enclosed = replace(self.enclosed, picture=key)

    def move_to(self, fight_id: int) -> None:
        """Make it a draft for another fight, with its writing and none of its moves."""
        self.fight_id = fight_id
        self.moves, self.repeated, self.last = [], [], []
        self.touched = False
        self.actor = None
        self.suggestion = None

    @property
    def picks(self) -> list[Move]:
        """Return the moves that the author chose, and the bot did not propose."""
        return [move for move in self.moves if move not in self.repeated]

    @property
    def moves_to_play(self) -> list[Move]:
        """Return the moves that go ahead of the prose's own, among which a suggestion's count."""
        if self.suggestion and not self.suggestion.is_taken_over:
            return self.picks
        return self.moves

    def put_aside(self, text: str, enclosed: Enclosures = NOTHING_ENCLOSED) -> None:
        """Keep a text where no post sends it. Past the limit, the oldest goes."""
        if enclosed.picture and not text.strip():
            text = ONLY_A_PICTURE
        if not text.strip():
            return
        if enclosed != NOTHING_ENCLOSED:
            self.enclosed_aside[text] = enclosed
        others = [each for each in self.set_aside if each != text]
        self.keep_aside([*others, text][-MAX_SET_ASIDE:])

    def put_prose_aside(self) -> None:
        """Set the prose aside with all that came with it, which leaves the draft with none."""
        self.put_aside(self.prose, self.enclosed)
        self.write("")

    def keep_aside(self, texts: list[str]) -> None:
        """Make these the texts that are set aside, and forget what came with any others."""
        self.set_aside = texts
        self.enclosed_aside = {
            text: enclosed for text, enclosed in self.enclosed_aside.items() if text in texts
        }

    def enclosed_with(self, text: str) -> Enclosures:
        """Return what came with a text that is set aside."""
        return self.enclosed_aside.get(text, NOTHING_ENCLOSED)


_IS_THEIRS = and_(
    drafts.c.guild_id == bindparam("guild"),
    drafts.c.channel_id == bindparam("channel"),
    drafts.c.person == bindparam("author"),
)
_LOAD = select(drafts).where(_IS_THEIRS)
_SAVE = update(drafts).where(_IS_THEIRS)
_SAVE_IF_UNCHANGED = _SAVE.where(drafts.c.data == bindparam("as_read"))
# An update that changes nothing locks on both databases, so no other process writes in between.
_TAKE = _SAVE.values(format=drafts.c.format).returning(drafts.c.data, drafts.c.format)


def _whose(guild_id: int, channel_id: int, person: Person) -> dict[str, object]:
    return {"guild": guild_id, "channel": channel_id, "author": person}


class StoredDraft(NamedTuple):
    """This is a draft as it was read. `save_over` tells by its bytes whether it has changed."""

    draft: Draft
    data: bytes | None  # It is None if the draft has no row yet.


async def read(tx: Tx, guild_id: int, channel_id: int, person: Person) -> StoredDraft:
    """Return the person's draft in the channel, which is empty if none was saved."""
    row = (await tx.execute(_LOAD, _whose(guild_id, channel_id, person))).first()
    return StoredDraft(_draft_in(row), row.data if row else None)


async def load(tx: Tx, guild_id: int, channel_id: int, person: Person) -> Draft:
    """Return the draft alone, for a caller that will not change it."""
    return (await read(tx, guild_id, channel_id, person)).draft


async def take(tx: Tx, guild_id: int, channel_id: int, person: Person) -> Draft:
    """Return the draft, locked so that the caller can change it."""
    return _draft_in((await tx.execute(_TAKE, _whose(guild_id, channel_id, person))).first())


def _draft_in(row: AnyRow | None) -> Draft:
    if row is None:
        return Draft()
    draft = codec.unpack(Draft, row.data, row.format)
    if row.format < FIRST_FORMAT_TO_SET_ASIDE and draft.prose:
        # Such a draft does not say whether its author has published anything since.
        draft.put_prose_aside()
    return draft


async def save(tx: Tx, guild_id: int, channel_id: int, person: Person, draft: Draft) -> None:
    """Store a draft that the caller has taken."""
    values = _whose(guild_id, channel_id, person) | codec.as_columns(draft)
    if not await write_quickly(tx, _SAVE, values):
        await _add(tx, guild_id, channel_id, person, draft)


async def save_over(
    tx: Tx, guild_id: int, channel_id: int, person: Person, draft: Draft, earlier: StoredDraft
) -> None:
    """Store a draft over one that was only read. Raise `Conflict` if that has changed since."""
    if earlier.data is None:  # If somebody has added the row since, adding it again conflicts.
        await _add(tx, guild_id, channel_id, person, draft)
        return
    values = _whose(guild_id, channel_id, person) | codec.as_columns(draft)
    if not await write_quickly(tx, _SAVE_IF_UNCHANGED, values | {"as_read": earlier.data}):
        raise Conflict


async def _add(tx: Tx, guild_id: int, channel_id: int, person: Person, draft: Draft) -> None:
    whose = {"guild_id": guild_id, "channel_id": channel_id, "person": person}
    await tx.execute(insert(drafts), whose | codec.as_columns(draft))


async def remove_all(tx: Tx, guild_id: int, person: Person) -> None:
    """Delete the person's drafts in every channel of the server."""
    await tx.execute(delete(drafts).where(drafts.c.guild_id == guild_id, drafts.c.person == person))


async def places_in(tx: Tx, guild_id: int) -> list[tuple[int, Person]]:
    """Return the channel and the author of each draft in the server."""
    rows = await tx.execute(
        select(drafts.c.channel_id, drafts.c.person).where(drafts.c.guild_id == guild_id)
    )
    return [(row.channel_id, row.person) for row in rows]

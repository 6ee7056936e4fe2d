"""`PostStep` is a post in the form that the write path applies to a fight."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from bot.commands.posts.calling import call_only
from bot.commands.posts.checking import Checked
from bot.commands.posts.suggesting import Suggester, has_a_move_to_make
from bot.commands.posts.whole_check import PostChecker, with_suggestion, without
from bot.dispatch.posting import AnyPosting, Planned
from bot.dispatch.request import Caller, OfferedMessage
from bot.dispatch.voice import free_voice, in_voice, speakers, under_name
from bot.reading.brackets import BadBracket, Reading
from bot.reading.remaining_prose import prose_of
from bot.storage.drafts import Draft, Enclosures, SourceMessage, Suggestion
from rules.refusal import Refusal
from rules.table import calls, rounds
from rules.table.events import PostRoll, Prose
from rules.table.fight import AnyFight, Combatant
from rules.table.move import Move
from rules.table.secrecy import AnySight, Sight
from rules.table.system import AnyPlay, Play, no_dice
from rules.text.asides import is_all_out_of_character

PLAYED_NOTHING = "-# Este post saiu só como texto, sem jogada. Para agir, toque em Minha vez."


class Held(Exception):
    """The post has a reading that its author has not seen, so nothing was played."""

    def __init__(self, suggestion: Suggestion | None = None) -> None:
        super().__init__()
        self.suggestion = suggestion


class NothingToPlay(Exception):
    """An ordinary message that nobody asked to play has no action, no roll and no reading."""


def is_a_turn(fight: AnyFight, text: str) -> bool:
    """Say whether a participant's message is a post, though it has no bracket and no mention."""
    return calls.has_turns(fight) and not is_all_out_of_character(text)


@dataclass(frozen=True)
class Submission:
    """It is a post as its author sent it."""

    text: str
    como: str | None = None
    picked: Sequence[Move] = ()
    shown: Suggestion | None = None  # Its author has seen this reading, and pressed a button.
    only_text: bool = False  # That button was É só texto.
    chamar: str | None = None
    picture: str = ""  # The picture of this key goes with it.
    portrait: int | None = None  # If `como` is a free voice, it has this sheet's portrait.

    @classmethod
    def of(cls, draft: Draft, *, only_text: bool = False) -> "Submission":
        """Return the post that publishing this draft would send."""
        enclosed = draft.enclosed
        return cls(
            text=draft.prose,
            como=enclosed.como or None,
            picked=draft.picks if only_text else draft.moves_to_play,
            shown=draft.suggestion,
            only_text=only_text,
            chamar=enclosed.chamar or None,
            picture=enclosed.picture,
        )

    def enclosures(self, message: SourceMessage | None = None) -> Enclosures:
        """Return what a draft keeps of it, besides its text."""
        return Enclosures(self.como or "", self.chamar or "", self.picture, message)

    def labels(self, posting: AnyPosting, sight: AnySight, reading: Reading) -> list[str]:
        """Return the words in which a draft shows its moves, or none if one of them is refused."""
        play = Play(sight.system, sight.fight, no_dice, actor=sight.viewer)
        checker = PostChecker(posting, play, reading, self.como, self.picked)
        try:
            checked = checker.moves_of(self.as_agreed(reading))
        except Refusal:
            return []
        return [part.planned.label for part in checked.parts]

    def as_agreed(self, reading: Reading) -> Reading:
        """Return the reading of its brackets, with what its author made of the suggestion."""
        if self.shown is None:
            return reading
        if self.only_text:
            return without(reading, self.shown.brackets)
        return with_suggestion(reading, self.shown)


@dataclass
class PostStep:
    """Calling this checks a post and plays it. Afterwards `made` and `planned` say what it did."""

    posting: AnyPosting
    caller: Caller
    reading: Reading
    post: Submission
    said: OfferedMessage | None = None  # The post is this message, which the channel shows already.
    entering: Callable[[AnyPlay], None] | None = None  # It first brings a newcomer into the scene.
    made: list[Move] = field(default_factory=list)  # The next draft may repeat these moves.
    planned: list[Planned] = field(default_factory=list)
    reminder: str = ""  # This goes above the post.

    def __call__(self, play: AnyPlay) -> None:
        if self.entering:
            self.entering(play)
        como = self.post.como
        reading = self.post.as_agreed(self.reading)
        checked, rolls = self._check(play, reading)
        self._require_something_to_play(play.fight)
        heals = any("cura" in move.options for _, move in reading.actions)
        call_only(play, self.post.chamar, or_fallen=heals)
        repeatable = () if play.fight.between_fights else self.posting.slots
        self.made = [part.move for part in checked.parts if part.move.name in repeatable]
        self.planned = [part.planned for part in checked.parts]
        self.reminder = self._reminder(play)
        speaking = [planned.actor for planned in self.planned]
        if not speaking or (como and not free_voice(play.fight, self.caller.id, como)):
            speaking = speakers(play.fight, self.caller, como)
        prose = self._in_its_voice(play.fight, speaking, prose_of(reading, checked.secret))
        checked.plan.perform(play, replace(prose, rolls=rolls, in_channel=self.said is not None))
        if all(each.is_the_narrators for each in speaking):  # Such a post counts as narration.
            rounds.release(play)

    def _in_its_voice(self, fight: AnyFight, speaking: list[Combatant], text: str) -> Prose:
        """Return the prose in the name of its actors, of whom `como` names, or of its author."""
        post = self.post
        prose = in_voice(self.caller, speaking, text)
        if not speaking:
            # The name on a narrator's proxy is a voice too.
            proxy = self.said.name if self.said and self.said.author is None else None
            prose = under_name(prose, fight, post.como or proxy, post.portrait)
        return replace(prose, picture=post.picture)

    def _reminder(self, play: AnyPlay) -> str:
        """Return a line for a player whose post plays nothing, and who may think that it did."""
        if self.planned or self.post.only_text or self.caller.id in play.fight.narrators:
            return ""
        sight = Sight.of(play.system, play.fight, self.caller.id)
        if play.fight.in_round and has_a_move_to_make(sight):
            return PLAYED_NOTHING
        if self.post.shown:
            return ""
        suggester = Suggester(self.posting, sight, self.reading, self.post.como)
        return PLAYED_NOTHING if suggester.tells_of_a_deed() else ""

    def _check(self, play: AnyPlay, reading: Reading) -> tuple[Checked, tuple[PostRoll, ...]]:
        """Check the post. One that looks exact is only read if a bracket of it is refused."""
        post = self.post
        looks_exact = bool(post.picked or reading.actions) and not (post.shown or reading.others)
        if post.shown and post.shown.is_taken_over:
            sight = Sight.of(play.system, play.fight, self.caller.id)
            if post.labels(self.posting, sight, self.reading) != post.shown.labels:
                raise Held
        elif not (looks_exact or post.only_text):
            self._hold_for_a_new_reading(play)
        try:
            return PostChecker(self.posting, play, reading, post.como, post.picked).check()
        except BadBracket:
            if looks_exact:
                self._hold_for_a_new_reading(play)
            raise

    def _hold_for_a_new_reading(self, play: AnyPlay) -> None:
        post = self.post
        sight = Sight.of(play.system, play.fight, self.caller.id)
        suggestion = None
        if not free_voice(play.fight, self.caller.id, post.como):
            suggester = Suggester(self.posting, sight, self.reading, post.como, post.picked)
            suggestion = suggester.suggest()
        is_overheard = self.said is not None and not (self.said.asked or self.said.mentions)
        needs_a_bracket = is_overheard and not is_a_turn(play.fight, self.post.text)
        if needs_a_bracket and not (self.reading.brackets or (suggestion and suggestion.brackets)):
            raise NothingToPlay  # Only a bracket makes a post of it.
        if suggestion != post.shown:
            raise Held(suggestion)

    def _require_something_to_play(self, fight: AnyFight) -> None:
        """In a fight, a mention alone puts no prose in the story."""
        is_unasked = self.said is not None and not self.said.asked
        if is_unasked and not (self.reading.brackets or fight.between_fights):
            raise NothingToPlay

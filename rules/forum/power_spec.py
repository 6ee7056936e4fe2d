"""A power as somebody wrote it, on a sheet or in a rule file. It is the only form that is stored.

Its *short keys* are the options of /ficha poder, which mean the same under any rule file. Its *long
keys* name the bars, fields or conditions of one file.

The names and defaults of these fields are part of the stored format. Play never reads them: it sees
the `Power` that `rulefile/power_compiler.py` makes.
"""

from dataclasses import dataclass, field
from typing import Literal

from rules.forum.play.outcomes.kinds import OutcomeTable
from rules.forum.rulefile.formula import Amount, Amounts
from rules.table.fight import Effect

Kind = Literal["fisico", "distancia", "magico", "bala", "area", "mental"]
Results = tuple[tuple[str, int], ...]  # Each has the text of a formula, and its value.


@dataclass(frozen=True)
class LongKeys:
    """The keys that need a rule file's names, checked against the file of one fight."""

    fields: Amounts = ()  # These are the fields of [golpe]. A choice is its word's code.
    bars: Amounts = ()  # This and `actions` are `custo`.
    actions: int = 1
    weapon: bool = False
    with_weapon: bool = False
    hit: OutcomeTable = field(default_factory=dict, hash=False)
    use: OutcomeTable = field(default_factory=dict, hash=False)
    each_round: OutcomeTable = field(default_factory=dict, hash=False)
    changes: Amounts = ()
    when: str = ""
    group: str = ""
    item: bool = False
    price: int | None = None
    # This has `bonus`, `usos` and `recarga` where they are formulas, and `graus` and `golpes`.
    numbers: Amounts = ()
    stacks: bool = False

    def __eq__(self, other: object) -> bool:
        """Compare the order within the tables too, since outcomes happen in the order written."""
        if not isinstance(other, LongKeys) or vars(self) != vars(other):
            return False
        ours = self.hit, self.use, self.each_round
        theirs = other.hit, other.use, other.each_round
        return not any(ours) or repr(ours) == repr(theirs)


@dataclass(frozen=True)
class PowerSpec:
    """One power, with its short keys and its long ones kept apart, as they were written."""

    # These are the options of /ficha poder, which mean the same under any file.
    name: str
    bonus: int = 0
    tests: tuple[str, ...] = ("ataque",)
    damage: Amount = 0
    kind: Kind | None = None
    pm: int = 0
    blocks_bullets: bool = False
    dodgeable: bool = False
    effect: Effect | None = None
    text: str = ""
    passive: bool = False
    uses: int = 0
    cooldown: int = 0
    healing: Amount = 0
    revives: bool = False
    drain: int = 0
    # This is the option `mais`: the long keys, kept as typed until a fight's file can check them.
    more: tuple[tuple[str, str], ...] = ()

    # These are filled in for each fight. A character's own sheet has none of them.
    long_keys: LongKeys = LongKeys()
    listed: bool = False  # It comes from the rule file's catalogue of powers.
    carried: bool = False  # It comes from a player's backpack.
    fault: str = ""  # This says why it cannot be used in this fight.
    is_barred: bool = (
        False  # That fault is a `requer` or an `npc`, which is checked again and again.
    )

    # These are filled in for each use, and stored with it, so that a refund is what was paid.
    degree: int = 0
    # This has what each of its numbers' formulas came to for its user. With None, none is known.
    results: Results | None = None

    @property
    def is_only_a_name(self) -> bool:
        """Say whether a sheet holds it by name alone, as it does a power of the catalogue."""
        return self.listed or self == PowerSpec(self.name)

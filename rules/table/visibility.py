"""This module builds what a viewer sees of a fight or a combatant, out of listed fields.

A field that no list names is left at its default, so a new field is secret until it is listed.
"""

import sys
from collections.abc import Iterable
from typing import Any, TypeVar

T = TypeVar("T")


def names(text: str) -> tuple[str, ...]:
    """Return the field names that the text lists, with spaces between them."""
    return tuple(map(sys.intern, text.split()))  # Interned keywords are matched faster.


# Anybody may see these, in either game. Each game adds its own fields.
OF_ANY_FIGHT = names(
    """name narrators round stage contested decided narrated paused deadline clocks misses heard
    serials house narrator_names blows summed_up gated duel friendly scene bouts
    chapter turns call"""
)
OF_ANY_COMBATANT = names("id name side owner sheet_id hidden left effects asking summoning")
# These are seen too, unless the combatant's sheet is hidden.
OF_AN_OPEN_SHEET = names("sheet model monster spent backpack")


def only(whole: T, shown: Iterable[str], **stand_ins: Any) -> T:
    """Return a new value of the same class, with those fields, these stand-ins and nothing else."""
    fields = {name: getattr(whole, name) for name in shown}
    return type(whole)(**fields, **stand_ins)

"""How a document stored in one format becomes one of the next. It is done on reading."""

from collections.abc import Callable

from bot.storage.documents import Json

Upgrade = Callable[[Json], Json]

# By the format that is left behind. A document that only gained fields with defaults needs none.
UPGRADES: dict[int, dict[type, Upgrade]] = {1: {}}

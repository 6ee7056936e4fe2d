"""A command that a card mentions becomes one that can be tapped."""

import re
from collections.abc import Iterable, Mapping

# An escaped backtick is a user's. Any other code span is matched so as to be passed over.
MENTIONED = re.compile(
    r"\\.|`/(?P<quoted>[^`]+)`|`[^`]*`|(?<![^\s(])/(?P<bare>[a-z-]+(?: [a-z]+){0,2})"
)


class Tappable:
    def __init__(self) -> None:
        self._mentions: dict[str, str] = {}

    def learn(self, commands: Iterable[str], ids: Mapping[str, str]) -> None:
        """`ids` are those that Discord gave to the first word of each command."""
        known = (name for name in commands if name.split()[0] in ids)
        self._mentions = {name: f"</{name}:{ids[name.split()[0]]}>" for name in known}

    def __call__(self, markup: str, *, bare_too: bool = False) -> str:
        """Refusals are plain text, and so mention commands without backticks."""

        def mention(match: re.Match[str]) -> str:
            if match["bare"] and bare_too:
                words = match["bare"].split()
                for count in range(len(words), 0, -1):
                    if found := self._mentions.get(" ".join(words[:count])):
                        return " ".join([found, *words[count:]])
            return self._mentions.get(match["quoted"], match[0])

        return MENTIONED.sub(mention, markup) if "/" in markup else markup

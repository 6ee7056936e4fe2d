"""What the background work needs from an adapter: speaking in a channel unasked."""

from typing import Literal, Protocol

from bot.views.card import Card

Why = Literal["channel gone", "message gone", "not editable", "forbidden", "temporary"]


class Undelivered(Exception):
    def __init__(self, why: Why) -> None:
        super().__init__(why)
        self.why = why


class Channels(Protocol):
    """Each method, here and below, raises Undelivered when it fails."""

    async def send(self, channel_id: int, card: Card, nonce: str) -> int:
        """Returns the message's id. A repeated nonce sends nothing new."""


class PanelChannels(Channels, Protocol):
    async def edit(self, channel_id: int, message_id: int, card: Card) -> None: ...

    async def pin(self, channel_id: int, message_id: int, *, pinned: bool) -> None: ...

    async def delete(self, channel_id: int, message_id: int) -> None: ...

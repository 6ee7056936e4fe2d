"""Answering one interaction: at once if it can be done, else deferred before Discord gives up."""

import asyncio
from contextlib import suppress

import discord

from bot.delivery.channels import Undelivered
from bot.discord_ui import outgoing
from bot.discord_ui.channels import as_text_if_need_be, reporting
from bot.discord_ui.internals import Json
from bot.discord_ui.tappable import Tappable
from bot.views.card import Card
from rules.refusal import Refusal

DEFER_AFTER = 2
ACKNOWLEDGE_WITHIN = 5
FOLLOW_UP_WITHIN = 60
SLOW_UPLOAD = 500_000


class Reply:
    def __init__(self, interaction: discord.Interaction, tappable: Tappable) -> None:
        self.tappable = tappable
        self.interaction = interaction
        self._deferring: asyncio.Task[bool] | None = None
        self._handed_over = False
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._defer)

    def _defer(self) -> asyncio.Task[bool]:
        self._deferring = self._deferring or asyncio.create_task(self._think())
        return self._deferring

    async def _think(self) -> bool:
        """Privately, since the answer may yet be a refusal."""
        with suppress(Undelivered), reporting("adiar a resposta", self.interaction.channel_id):
            async with asyncio.timeout(ACKNOWLEDGE_WITHIN):
                await self.interaction.response.defer(ephemeral=True, thinking=True)
            return True
        return False

    async def progress(self, text: str) -> None:
        if await self._defer():
            with (
                suppress(Undelivered),
                reporting("mostrar o progresso", self.interaction.channel_id),
            ):
                await self.interaction.edit_original_response(content=text)

    async def hand_over(self, card: Card) -> None:
        sending = await outgoing.message(card, self.tappable)
        with suppress(Undelivered), reporting("entregar um arquivo", self.interaction.channel_id):
            if sending["files"] and await self._defer():
                async with asyncio.timeout(FOLLOW_UP_WITHIN):
                    await self._fill_in(sending)
                self._handed_over = True
                return
        raise Refusal("Não consegui entregar a sua cópia, então nada mudou. Tente de novo.")

    async def _fill_in(self, sending: Json) -> None:
        await self.interaction.edit_original_response(**outgoing.as_edit(sending))

    async def _follow_up(self, sending: Json) -> None:
        await as_text_if_need_be(lambda each: self.interaction.followup.send(**each), sending)

    async def send(self, card: Card | None) -> None:
        """Raises Undelivered. No card means that there is nothing to say."""
        cards = [*card.before, card] if card and not card.form else []
        first, *others = [await outgoing.message(each, self.tappable) for each in cards] or [{}]
        self._timer.cancel()
        if card and sum(len(file.data) for file in card.files) > SLOW_UPLOAD:
            self._defer()
        with reporting("responder a um comando", self.interaction.channel_id):
            if self._deferring is None:
                await self._at_once(card, first)
            elif await self._deferring:
                async with asyncio.timeout(FOLLOW_UP_WITHIN):
                    await self._after_deferring(card, first)
            else:
                raise Undelivered("temporary")
            async with asyncio.timeout(FOLLOW_UP_WITHIN):
                for sending in others:
                    await self._follow_up(sending)

    async def _at_once(self, card: Card | None, sending: Json) -> None:
        response = self.interaction.response
        if card is None:
            return
        async with asyncio.timeout(ACKNOWLEDGE_WITHIN):
            if card.form:
                await response.send_modal(outgoing.modal(card.form))
            elif card.replaces and self.interaction.message:
                await as_text_if_need_be(
                    lambda each: response.edit_message(**outgoing.as_edit(each)), sending
                )
            elif card.leaves:
                await response.defer()
            else:
                await as_text_if_need_be(
                    lambda each: response.send_message(ephemeral=card.private, **each), sending
                )
        if card.leaves:
            await self._say_and_leave(sending, card.leaves)

    async def _say_and_leave(self, sending: Json, left: Card) -> None:
        interaction = self.interaction
        async with asyncio.timeout(FOLLOW_UP_WITHIN):
            await self._follow_up(sending)
        changes = outgoing.as_edit(await outgoing.message(left, self.tappable))
        with suppress(Undelivered), reporting("fechar um rascunho", interaction.channel_id):
            await interaction.edit_original_response(**changes)

    async def _after_deferring(self, card: Card | None, sending: Json) -> None:
        interaction = self.interaction
        if card and card.form:
            late = "⚠️ Demorei demais para abrir o formulário. Tente de novo."
            await interaction.edit_original_response(content=late)
        elif card and self._handed_over:  # the files stay as they were delivered
            await interaction.edit_original_response(content=sending["content"])
        elif card and card.private:
            await as_text_if_need_be(self._fill_in, sending)
        elif card and card.replaces and interaction.message:
            await interaction.message.edit(**outgoing.as_edit(sending))
            await interaction.delete_original_response()
        else:
            # Deferring fixed the first message as private, so a public answer is a second one.
            # A follow-up would fill in the first, unless that has been done already.
            if card:
                await interaction.edit_original_response(content="Pronto.")
                await self._follow_up(sending)
            with suppress(Undelivered), reporting("apagar um aviso", interaction.channel_id):
                await interaction.delete_original_response()

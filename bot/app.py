"""Holds `App`, which is the whole bot but for its adapters, Discord and the terminal.

An adapter hands `App.handle` a request, and gets back the card to show. This is the one error
boundary: a refusal, a database failure and a bug all become cards here.
"""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.commands.catalog import shared_commands
from bot.commands.posts import messages
from bot.commands.posts.publishing import KeptInDraft
from bot.commands.sheets.cards import ways_to_create
from bot.dispatch import explaining, long_values, post_pictures, questions
from bot.dispatch.context import Context
from bot.dispatch.game import Game
from bot.dispatch.inquiry import Inquiry
from bot.dispatch.lookup import NoSheet
from bot.dispatch.questions import Choose, Question
from bot.dispatch.registry import Registry
from bot.dispatch.request import Request
from bot.dispatch.write_path import Journal
from bot.games.catalog import GAMES
from bot.storage import receipts, servers
from bot.storage.database import Conflict, Database, Repeated, Unavailable, Unconfirmed
from bot.views.card import MAX_CHOICES, Button, Card, File, Link, Row, Speech, given
from bot.views.markup import escape
from bot.workers.slots import Slots
from rules.refusal import Refusal, UnfitSheet
from rules.table.move import Move
from rules.text.names import size

MAX_IN_FLIGHT = 2000  # Requests are refused while this many are being handled.
LONGEST_SUGGESTION = 100  # Discord takes no longer choice.
CONFLICT_TRIES = 25
SAVED = (
    "✅ O banco de dados demorou a confirmar, mas ficou salvo: não repita. Se era uma jogada, ela "
    "sai no canal em instantes."
)
log = logging.getLogger(__name__)


def refusal(reason: str, request: Request | None = None, rows: Sequence[Row] = ()) -> Card:
    """Return the private card that refuses a request. It gives back any prose that was sent."""
    card = Card(lead=f"⚠️ {escape(reason)}", rows=rows, private=True)
    if request is None or request.said:  # An ordinary message is still there in its channel.
        return card
    writing = str(request.options.get("texto") or request.options.get("descricao") or "")
    if not writing.strip():
        return card
    file = File("seu-texto.txt", writing.encode("utf-8-sig", "replace"))
    return replace(card, parts=[Speech("Seu texto não se perdeu", writing)], files=[file])


def _with_button_to_correct(card: Card, request: Request) -> Card:
    """Add a button that reopens a refused post. The draft has its text, so drop the file."""
    options = request.options
    link = Link("post", given(como=options.get("como"), chamar=options.get("chamar")))
    row = [Button("Corrigir e postar", link, "notice")]
    return replace(card, rows=[*card.rows, row], files=())


def build_registry(games: Sequence[Game] = GAMES) -> Registry:
    """Build the table of the shared commands and those of each game."""
    return Registry(shared_commands(games), games)


class App:
    """Answers requests. A process has one, which its adapter and the background work share."""

    def __init__(self, database: Database, now: Callable[[], float] = time.time) -> None:
        self.database = database
        self.now = now
        self.registry = build_registry()
        self.journal = Journal(database, now, self.registry.presenters)
        self.slots = Slots()
        self._in_flight = 0
        self._answering: set[tuple[str, str]] = set()  # Each is a person and a question's key.

    async def handle(self, request: Request) -> Card | None:
        """Return the answer to the request, or None if the same request was handled before."""
        card = await self._handle_catching_errors(request)
        if card is None:
            return None
        card = await explaining.with_new_terms(self.database, request, card)
        return await long_values.shortened(self.database, request, card, self.now())

    async def _handle_catching_errors(self, request: Request) -> Card | None:
        if self._in_flight >= MAX_IN_FLIGHT:
            return refusal(
                "Estou com comandos demais na fila. Nada mudou; tente em instantes.", request
            )
        self._in_flight += 1
        log.debug("/%s no canal %s (código %s)", request.command, request.channel_id, request.id)
        try:
            # `request` is rebound here, so that a refusal below gives back the whole text.
            request = await long_values.restored(self.database, request, self.now())
            if request.link and request.command == questions.ANSWER:
                return await self._answer_once_at_a_time(request)
            if request.said:
                inquiry = Inquiry(request, self.database, self.journal.recent)
                async with self.database.transaction() as tx:
                    request = await messages.identified(inquiry, tx, request.said)
            return await self._run_or_refuse(request)
        except Repeated:
            return None
        except Refusal as reason:
            return refusal(str(reason), request)
        except Unconfirmed as cause:
            log.warning("/%s sem confirmação: %s (%r)", request.command, cause, cause.__cause__)
            return refusal(
                f"Não sei se isso foi salvo: {cause}. Antes de repetir, confira em /combate "
                "historico ou em /ficha ver. Se era uma jogada e valeu, ela sai no canal.",
                request,
            )
        except Unavailable as cause:
            log.warning("/%s recusado: %s (%r)", request.command, cause, cause.__cause__)
            return refusal(
                f"Não deu para fazer isso agora: {cause}. Nada mudou. Tente de novo em instantes "
                "e, se continuar, avise quem hospeda o bot.",
                request,
            )
        except Exception:
            log.exception("Erro em /%s (código %s)", request.command, request.id)
            return refusal(
                "Tive um erro interno, e nada mudou. Se acontecer de novo, passe este código a "
                f"quem hospeda o bot: {request.id}.",
                request,
            )
        finally:
            self._in_flight -= 1

    async def _answer_once_at_a_time(self, pressed: Request) -> Card:
        """Refuse a double tap, whose second answer could write over the message of the first."""
        key = pressed.caller.id, str(pressed.options.get("pergunta"))
        if key in self._answering:
            raise Refusal(questions.ANSWERED)
        self._answering.add(key)
        try:
            return await self._resume_after_question(pressed)
        finally:
            self._answering.remove(key)

    async def _resume_after_question(self, pressed: Request) -> Card:
        """Run the command that asked a question, now that one of its buttons has been pressed.

        A button that carries no answer only shows the question to whoever pressed it.
        """
        async with self.database.transaction() as tx:
            asked = await questions.recall(tx, pressed, self.now())
        if "resposta" not in pressed.options:
            rows = questions.buttons(str(pressed.options["pergunta"]), asked)
            return refusal(asked.reason, rows=rows)
        request = questions.answered(pressed, asked)
        if asked.repeats:
            async with self.database.transaction() as tx:
                request = await questions.keep_reading(tx, request, asked.repeats)
        try:
            card = await self._run_or_refuse(request)
        except Repeated:
            raise Refusal(questions.ANSWERED) from None
        if card.private:  # The question may be public, so nothing private takes its place.
            return replace(card, replaces=False)
        return replace(card, leaves=Card(lead="✅ Respondido.", private=True))

    async def _run_or_refuse(self, request: Request) -> Card:
        """Run the command. A refusal becomes a card, with any controls that it offers."""
        try:
            request = await post_pictures.taken_in(self.database, self.slots, request, self.now())
            return await self._run_until_confirmed(request)
        except KeptInDraft as kept:
            card = await self._card_for_refusal(kept.cause, request)
            return card if request.said else _with_button_to_correct(card, request)
        except Refusal as raised:
            reason = questions.with_its_form_again(raised, request)
            card = await self._card_for_refusal(reason, request)
            if isinstance(raised, Choose) and request.link:
                # Whoever pressed a button and must now choose has made no mistake.
                card.lead = f"👋 {escape(str(reason))}"
            return card

    async def _card_for_refusal(self, reason: Refusal, request: Request) -> Card:
        """Return the refusal's card. A question is saved first, so that its buttons work later."""
        if isinstance(reason, Question):
            async with self.database.transaction() as tx:
                rows = await questions.keep(tx, request, reason, self.now())
            card = refusal(reason.aloud or str(reason), request, rows)
        elif isinstance(reason, Choose):
            card = refusal(str(reason), request, reason.rows)
        elif isinstance(reason, NoSheet):
            card = await self._offer_to_create(reason.system, request)
        elif isinstance(reason, UnfitSheet) and reason.owner == request.caller.id:
            see_it = Button("Ver a ficha", Link("ficha ver", {"nome": f"#{reason.sheet_id}"}))
            card = refusal(str(reason), request, [[see_it]])
        else:
            card = refusal(str(reason), request)
        picture = str(request.options.get("figura", ""))
        return await post_pictures.shown_with(self.database, request, card, picture)

    async def _offer_to_create(self, system: str | None, request: Request) -> Card:
        """Refuse somebody who has no sheet, calling the game what their server calls it."""
        async with self.database.transaction() as tx:
            game = system or (await servers.load(tx, request.guild_id)).system
            houses = await servers.houses(tx, request.guild_id)
        form = self.registry.forms[game].under(houses[game])
        return refusal(str(NoSheet(game, form.title)), request, [ways_to_create(form)])

    async def _run_until_confirmed(self, request: Request) -> Card:
        """Run the command. If the database's answer to the commit is lost, look it up or try again.

        Running it again cannot make it count twice, since the second try waits for the first one's
        locks and has the same id.
        """
        try:
            return await self._run(request)
        except Unconfirmed as first:
            try:
                await self._check_not_repeated(request)
                return await self._run(request)
            except Repeated:
                return Card(lead=SAVED, private=True)
            except Unavailable:
                raise first from first.__cause__

    async def _run(self, request: Request) -> Card:
        """Run the command, and start it over whenever somebody else changes its fight first."""
        command = self.registry.commands.get(request.command)
        if command is None or not (command.typed or request.link):
            raise Refusal(f"Não conheço o comando /{request.command}. Veja a lista em /ajuda.")
        values, files = command.read(request)
        context = Context(
            request=request,
            database=self.database,
            recent=self.journal.recent,
            move=Move(command.name, values),
            registry=self.registry,
            journal=self.journal,
            slots=self.slots,
        )
        for _ in range(CONFLICT_TRIES):
            try:
                return await context.run(files)
            except Conflict:
                await self._check_not_repeated(request)
            except Refusal:  # A request that comes twice may be refused for what it did itself.
                await self._check_not_repeated(request)
                raise
        raise Unavailable("há gente demais mexendo neste combate ao mesmo tempo")

    async def _check_not_repeated(self, request: Request) -> None:
        """Raise `Repeated` if a request with this id has already been applied."""
        async with self.database.transaction() as tx:
            if await receipts.was_applied(tx, request.id):
                raise Repeated

    async def suggest(self, request: Request, option: str) -> list[str]:
        """Return the values that autocomplete offers for the option that is being typed."""
        command = self.registry.commands.get(request.command)
        declared = command.options.get(option) if command else None
        if declared is None or declared.suggest is None:
            return []
        inquiry = Inquiry(request, self.database, self.journal.recent)
        try:
            found = await declared.suggest(inquiry, str(request.options.get(option, "")))
        except (Refusal, Unavailable):
            return []
        fitting = [value for value in dict.fromkeys(found) if size(value) <= LONGEST_SUGGESTION]
        return fitting[:MAX_CHOICES]

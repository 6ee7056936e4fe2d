"""The bot without its adapter: one error boundary around every command."""

import logging
import time
from collections.abc import Callable, Sequence

from bot.commanding.context import Context
from bot.commanding.game import Game
from bot.commanding.inquiry import Inquiry
from bot.commanding.registry import Registry
from bot.commanding.request import Request
from bot.commanding.write_path import Journal
from bot.commands.catalog import shared_commands
from bot.commands.posts.publishing import KeptInDraft
from bot.games.catalog import GAMES
from bot.storage import receipts
from bot.storage.database import Conflict, Database, Repeated, Unavailable
from bot.views.card import MAX_CHOICES, MAX_ID, Button, Card, File, Link, Speech
from bot.views.markup import escape
from bot.workers.slots import Slots
from rules.move import Move
from rules.names import size
from rules.refusal import Refusal

MAX_IN_FLIGHT = 2000
CONFLICT_TRIES = 25
log = logging.getLogger(__name__)


def refusal(reason: str, request: Request | None = None, *, in_draft: bool = False) -> Card:
    """Whatever the request had of somebody's writing comes back with it."""
    lead = f"⚠️ {escape(reason)}"
    options = request.options if request and not request.said else {}
    writing = str(options.get("texto") or options.get("descricao") or "")
    if not writing.strip():
        return Card(lead=lead, private=True)
    parts = [Speech("Seu texto não se perdeu", writing)]
    if in_draft:
        mend = Button(
            "Corrigir e postar", Link("post", {"como": str(options.get("como", ""))}), "notice"
        )
        rows = [[mend]] if size(mend.link.code) <= MAX_ID else []
        return Card(lead=lead, parts=parts, rows=rows, private=True)
    file = File("seu-texto.txt", writing.encode("utf-8-sig", "replace"))
    return Card(lead=lead, parts=parts, files=[file], private=True)


def build_registry(games: Sequence[Game] = GAMES) -> Registry:
    return Registry(shared_commands(games), games)


class App:
    def __init__(self, database: Database, now: Callable[[], float] = time.time) -> None:
        self.database = database
        self.now = now
        self.registry = build_registry()
        self.journal = Journal(database, now, self.registry.presenters)
        self.slots = Slots()
        self._in_flight = 0

    async def handle(self, request: Request) -> Card | None:
        """None for an event that has been handled before."""
        if self._in_flight >= MAX_IN_FLIGHT:
            return refusal(
                "Estou com comandos demais na fila. Nada mudou; tente em instantes.", request
            )
        self._in_flight += 1
        log.debug("/%s no canal %s (código %s)", request.command, request.channel_id, request.id)
        try:
            return await self._run(request)
        except Repeated:
            return None
        except Refusal as reason:
            return refusal(str(reason), request, in_draft=isinstance(reason, KeptInDraft))
        except Unavailable as cause:
            log.warning("/%s recusado: %s (%s)", request.command, cause, cause.__cause__)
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

    async def _run(self, request: Request) -> Card:
        command = self.registry.commands.get(request.command)
        if command is None or not (command.typed or request.link):
            raise Refusal(f"Não conheço o comando /{request.command}. Veja a lista em /ajuda.")
        values, files = command.read(request)
        context = Context(
            request=request,
            database=self.database,
            move=Move(command.name, values),
            registry=self.registry,
            journal=self.journal,
            slots=self.slots,
        )
        for _ in range(CONFLICT_TRIES):
            try:
                if command.handler:
                    return await command.handler(context, **values, **files)
                return await context.play([context.move], private=command.private)
            except Conflict:
                await self._check_not_repeated(request)
            except Refusal:
                await self._check_not_repeated(request)
                raise
        raise Unavailable("há gente demais mexendo neste combate ao mesmo tempo")

    async def _check_not_repeated(self, request: Request) -> None:
        async with self.database.transaction() as tx:
            if await receipts.was_applied(tx, request.id):
                raise Repeated

    async def suggest(self, request: Request, option: str) -> list[str]:
        command = self.registry.commands.get(request.command)
        declared = command.options.get(option) if command else None
        if not (declared and declared.suggest):
            return []
        inquiry = Inquiry(request, self.database)
        try:
            found = await declared.suggest(inquiry, str(request.options.get(option, "")))
        except (Refusal, Unavailable):
            return []
        return [value for value in dict.fromkeys(found) if size(value) <= 100][:MAX_CHOICES]

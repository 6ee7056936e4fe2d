"""What each command-line command does. Each returns what it has to say, if anything."""

import base64
import time
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path

from bot.app import App, build_registry
from bot.cli import logs, verification
from bot.commands.archive import server_archive
from bot.delivery.deadlines import HEARTBEAT
from bot.host_error import HostError
from bot.settings import GET_A_TOKEN, Settings
from bot.storage import backup, migrate, servers, uptime
from bot.storage.database import Database
from bot.storage.pending import Territory

INVITE = (
    "https://discord.com/oauth2/authorize?client_id={}&scope=bot+applications.commands"
    "&permissions=2252074691709952"
)
NO_TOKEN_YET = f"""\
Ainda não há um DISCORD_TOKEN. Para ligar o bot ao Discord:
  1. Em {GET_A_TOKEN}, crie um aplicativo; em Bot, use Reset Token.
  2. Copie .env.example para .env e cole o token em DISCORD_TOKEN.
  3. Rode scripts/start convite, abra o link, e depois rode scripts/start.
Enquanto isso, dá para jogar aqui mesmo.
"""


def _territory(settings: Settings) -> Territory:
    return Territory(settings.shard_count, settings.shard_ids)


@asynccontextmanager
async def _migrated(settings: Settings) -> AsyncIterator[Database]:
    async with aclosing(Database(settings.database_url)) as database:
        await backup.prepare(database, settings.backup_dir)
        yield database


async def run_bot(settings: Settings) -> None:
    from bot.discord_ui.runner import serve  # each adapter's libraries load only for it

    token = settings.token
    logs.configure(settings.log_level, [token])
    async with _migrated(settings) as database:
        await serve(App(database), _territory(settings), token)


async def run_table(settings: Settings) -> None:
    from bot.terminal.shell import sit

    async with _migrated(settings) as database:
        await sit(App(database))


async def start(settings: Settings) -> None:
    if settings.discord_token.get_secret_value().strip():
        await run_bot(settings)
    else:
        print(NO_TOKEN_YET)
        await run_table(settings)


async def invite(settings: Settings) -> str:
    """A token begins with its bot's id, so Discord need not be asked."""
    head = settings.token.split(".")[0]
    with suppress(ValueError):
        if (bot_id := base64.urlsafe_b64decode(f"{head}===")).isdigit():
            return INVITE.format(bot_id.decode())
    raise HostError(
        f"O DISCORD_TOKEN não parece um token de bot: copie-o de novo de {GET_A_TOKEN}."
    )


async def verify(settings: Settings, file: Path) -> str:
    if file.stat().st_size > verification.MAX_EXPORT:
        raise HostError(f"{file} passa de {verification.MAX_EXPORT >> 20} MB, que é o limite.")
    return verification.verify(file.read_text("utf-8-sig", "replace"))


async def back_up(settings: Settings, file: Path) -> str:
    async with aclosing(Database(settings.database_url)) as database:
        await backup.backup(database, file)
    return f"Backup salvo em {file}."


async def restore(settings: Settings, file: Path, replace: bool) -> str:
    async with aclosing(Database(settings.database_url)) as database:
        saved = await backup.restore(database, file, settings.backup_dir, replace=replace)
    if saved:
        return f"Backup restaurado. O que havia antes ficou guardado em {saved}."
    return "Backup restaurado."


async def health(settings: Settings) -> str:
    async with aclosing(Database(settings.database_url)) as database:
        if database.file and not database.file.is_file():
            raise HostError(f"Sem saúde: o banco de dados {database.file} não existe.")
        async with database.transaction() as tx:
            ready = await migrate.stored_revision(tx)
            seen = await uptime.last_seen_online(tx, _territory(settings).name) if ready else None
    if seen is None or time.time() - seen > 3 * HEARTBEAT:
        raise HostError("Sem saúde: o bot não está conectado ao Discord, ou não consegue gravar.")
    return "Com saúde: conectado ao Discord e ao banco de dados."


async def export_server(settings: Settings, guild_id: int, file: Path) -> str:
    async with _migrated(settings) as database:
        data = await server_archive(database, build_registry(), guild_id)
    with file.open("xb") as target:
        target.write(data)
    return f"Os dados do servidor {guild_id} estão em {file}."


async def erase_server(settings: Settings, guild_id: int, confirmed: bool) -> str:
    if not confirmed:
        raise HostError("Isso apaga tudo desse servidor, sem volta. Repita com --confirmar.")
    async with _migrated(settings) as database, database.transaction() as tx:
        await servers.erase(tx, guild_id)
    return f"Não há mais dados do servidor {guild_id}."

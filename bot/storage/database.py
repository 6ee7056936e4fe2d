"""The connection, and the few ways in which it fails."""

import sqlite3
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import URL, BigInteger, Row, event, exc, func, literal, make_url, select
from sqlalchemy.dialects import sqlite as sqlite_dialect
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine
from sqlalchemy.sql.dml import UpdateBase

from bot.host_error import HostError

Tx = AsyncConnection
AnyRow = Row[Any]
DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}
LOCK_WAIT = 4
QUEUE_WAIT = 8
STATEMENT_WAIT = 6
TLS_OPTIONS = ("sslmode", "sslrootcert", "sslcert", "sslkey")
OTHERS_OPTIONS = ("channel_binding", "connect_timeout", "pgbouncer", "schema", "supa")


class Conflict(Exception):
    """Another writer got there first. Nothing was saved, and the command can run again."""


class Repeated(Exception):
    """This very event has already been applied."""


class Unavailable(Exception):
    """The database is locked, full or gone. The message says which, in pt-BR."""


class Database:
    def __init__(self, address: str | URL, *, patient: bool = False) -> None:
        """`patient` is for migrations and backups, whose statements may take long."""
        try:
            url = make_url(address)
            self.url = url.set(drivername=DRIVERS[url.get_backend_name()])
        except (exc.ArgumentError, KeyError, ValueError):
            raise HostError(
                "DATABASE_URL precisa ser como sqlite+aiosqlite:///escaramuca.db ou "
                "postgresql+asyncpg://usuario:senha@servidor/banco."
            ) from None
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        # SQLite has one writer anyway, and a queue in the pool is fairer than its retry loop.
        sqlite = {
            "pool_size": 1,
            "pool_reset_on_return": None,  # `transaction` has always committed or rolled back
            "connect_args": {"timeout": LOCK_WAIT},
        }
        tls = {key: value for key, value in self.url.query.items() if key in TLS_OPTIONS}
        postgres = {
            "pool_size": 8,
            "pool_pre_ping": True,
            "connect_args": {
                "timeout": LOCK_WAIT,
                "command_timeout": None if patient else STATEMENT_WAIT,
                # asyncpg reads libpq's TLS options from a DSN alone.
                "dsn": f"postgresql://?{urlencode(tls)}" if tls else None,
                "server_settings": {"lock_timeout": f"{LOCK_WAIT}s"},
            },
        }
        if self.is_sqlite and self.url.database in (None, "", ":memory:"):
            raise HostError("DATABASE_URL precisa apontar para um arquivo, ou nada fica salvo.")
        try:
            self.engine = create_async_engine(
                self.url.difference_update_query([*TLS_OPTIONS, *OTHERS_OPTIONS]),
                max_overflow=0,
                pool_timeout=QUEUE_WAIT,
                hide_parameters=True,
                **(sqlite if self.is_sqlite else postgres),
            )
        except ModuleNotFoundError:
            raise HostError(
                'Para usar PostgreSQL, instale o extra: pip install ".[postgres]".'
            ) from None
        if self.is_sqlite:
            event.listen(self.engine.sync_engine, "connect", _make_durable)

    @classmethod
    def in_file(cls, path: Path) -> "Database":
        return cls(URL.create("sqlite", database=str(path)))

    @property
    def file(self) -> Path | None:
        return Path(self.url.database or "") if self.is_sqlite else None

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Tx]:
        try:
            async with self.engine.begin() as tx:
                yield tx
        except (exc.IntegrityError, sqlite3.IntegrityError) as error:
            raise Conflict from error
        except (exc.DBAPIError, exc.TimeoutError, OSError, sqlite3.DatabaseError) as error:
            if isinstance(error, exc.ProgrammingError) and error.statement:
                raise  # our own bad query, not a database that turned us away
            raise Unavailable(_cause(error)) from error

    async def aclose(self) -> None:
        await self.engine.dispose()


async def lock(tx: Tx, key: int) -> None:
    """Keeps other processes out until the transaction ends. On SQLite it must come first."""
    if tx.dialect.name == "sqlite":
        await tx.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        await tx.execute(select(func.pg_advisory_xact_lock(literal(key, BigInteger))))


async def write_one(tx: Tx, statement: UpdateBase, values: Mapping[str, object]) -> bool:
    """For what every move runs. Says whether the statement, which returns a column, met a row.

    Through SQLAlchemy it would take three trips to SQLite's thread; this takes one.
    """
    if tx.dialect.name != "sqlite":
        return (await tx.execute(statement, values)).first() is not None
    assert tx.sync_connection
    driver = tx.sync_connection.connection.driver_connection
    assert driver
    return bool(await driver.execute_fetchall(_as_sqlite(statement, tuple(values)), values))


@cache
def _as_sqlite(statement: UpdateBase, keys: tuple[str, ...]) -> str:
    dialect = sqlite_dialect.dialect(paramstyle="named")
    return str(statement.compile(dialect=dialect, column_keys=list(keys)))


def _make_durable(connection: DBAPIConnection, _: object) -> None:
    cursor = connection.cursor()
    cursor.execute("PRAGMA synchronous = FULL")
    cursor.execute("PRAGMA foreign_keys = ON")
    cursor.close()


def _cause(error: Exception) -> str:
    text = str(getattr(error, "orig", error)).lower()
    if isinstance(error, exc.TimeoutError) or "lock" in text:
        return "o banco de dados está ocupado"
    if isinstance(error, TimeoutError):
        return "o banco de dados não responde"
    if "ssl" in text or "certificate" in text:
        return "a conexão segura com o banco de dados falhou; confira sslmode em DATABASE_URL"
    if "full" in text or "no space" in text or "disk i/o" in text:
        return "o disco da máquina do bot está cheio ou com defeito"
    if "not a database" in text or "malformed" in text:
        return "o arquivo não é um banco de dados, ou está corrompido"
    if "readonly" in text or "unable to open" in text:
        return "a pasta do banco de dados não existe ou não aceita escrita"
    return "o banco de dados está fora do ar ou recusou o acesso"

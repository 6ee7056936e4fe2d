"""The database, its transactions and locks, and the few ways in which it fails.

Every query in `bot.storage` takes a `Tx`, which its caller gets from `Database.transaction`. The
same code runs on SQLite and on PostgreSQL.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import (
    URL,
    BigInteger,
    Connection,
    CursorResult,
    Executable,
    Row,
    ScalarResult,
    UpdateBase,
    event,
    exc,
    func,
    literal,
    select,
)
from sqlalchemy.dialects import sqlite as sqlite_dialect
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.host_error import HostError
from bot.storage import addresses

AnyRow = Row[Any]
AnyResult = CursorResult[*tuple[Any, ...]]
Parameters = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None
T = TypeVar("T")
QUEUE_WAIT = 8  # A transaction waits this many seconds for a free connection.
BRIEF = 0.025  # A transaction keeps its connection through a wait of this many seconds.
# A task holds this lock, if it has one, while it waits for a connection. See `sharing_a_place`.
_shared_place: ContextVar[asyncio.Lock | None] = ContextVar("shared_place", default=None)


class Conflict(Exception):
    """Another writer got there first. Nothing was saved, and the command can run again."""


class Repeated(Exception):
    """This very event has already been applied."""


class Unavailable(Exception):
    """The database is locked, full or gone. The message says which, in pt-BR."""


class Unconfirmed(Unavailable):
    """The commit was sent and no answer came, so it may have been made."""


class Tx:
    """A transaction runs statements on a connection that it borrows from the pool.

    It can give the connection back while it waits for slow work (`wait_lending_connection`), and
    its next statement then borrows one again. Its methods are named after SQLAlchemy's.
    """

    def __init__(self, engine: AsyncEngine) -> None:
        self.is_sqlite = engine.name == "sqlite"
        self._engine = engine
        self._connection: AsyncConnection | None = None
        self._after_commit: list[Callable[[], None]] = []

    @property
    def is_connected(self) -> bool:
        return self._connection is not None

    async def connection(self) -> AsyncConnection:
        """Return the connection in use, borrowing one if there is none."""
        if self._connection is None:
            async with _shared_place.get() or nullcontext():
                self._connection = await self._engine.connect()
        return self._connection

    async def aclose(self) -> None:
        """Give the connection back to the pool, and roll back whatever was not committed."""
        connection, self._connection = self._connection, None
        if connection is not None:
            await connection.close()
            # Whoever waits for it takes it now, before this task can ask for it again.
            await asyncio.sleep(0)

    def after_commit(self, callback: Callable[[], None]) -> None:
        """Have this called once the transaction has committed, and never if it does not."""
        self._after_commit.append(callback)

    async def commit(self) -> None:
        if self._connection is not None:
            await self._connection.commit()
        while self._after_commit:
            self._after_commit.pop(0)()

    async def rollback(self) -> None:
        self._after_commit.clear()
        if self._connection is not None:
            await self._connection.rollback()

    async def execute(self, statement: Executable, parameters: Parameters = None) -> AnyResult:
        connection = await self.connection()
        return await connection.execute(statement, parameters)

    async def scalar(self, statement: Executable) -> Any:
        """Return the first column of the first row, or None if there is no row."""
        return (await self.execute(statement)).scalar()

    async def scalars(
        self, statement: Executable, parameters: Parameters = None
    ) -> ScalarResult[Any]:
        """Return the first column of every row."""
        return (await self.execute(statement, parameters)).scalars()

    async def exec_driver_sql(self, sql: str, parameters: tuple[Any, ...] = ()) -> AnyResult:
        """Run SQL exactly as it is written, for what only one of the two databases has."""
        connection = await self.connection()
        return await connection.exec_driver_sql(sql, parameters)

    async def run_sync(self, work: Callable[[Connection], T]) -> T:
        """Call a function that needs a synchronous connection, as Alembic does."""
        connection = await self.connection()
        return await connection.run_sync(work)


class Database:
    """A database keeps the pool of connections to one address, and opens transactions on it."""

    def __init__(self, address: str | URL, *, patient: bool = False) -> None:
        """Set up the pool.

        Migrations and backups are `patient`, since their statements take long.
        """
        self.url = addresses.read(address)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            arguments = addresses.for_sqlite(self.url)
        else:
            arguments = addresses.for_postgres(self.url, patient=patient)
        try:
            self.engine = create_async_engine(
                max_overflow=0, pool_timeout=QUEUE_WAIT, hide_parameters=True, **arguments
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
        """Return the path of a SQLite database, or None on PostgreSQL."""
        return Path(self.url.database or "") if self.is_sqlite else None

    @asynccontextmanager
    async def transaction(self, *, is_quick: bool = False) -> AsyncIterator[Tx]:
        """Open a transaction that commits when its block ends, and rolls back if the block raises.

        Its block does not start while the database is away. One that `is_quick` does, and takes its
        connection only at its first statement, so that it does its sums while others commit.

        The database's errors come out as `Conflict`, `Unavailable` or `Unconfirmed`.
        """
        is_committing = False
        try:
            async with aclosing(Tx(self.engine)) as tx:
                if not is_quick:
                    await tx.connection()
                yield tx
                is_committing = True
                await tx.commit()
        except (exc.IntegrityError, sqlite3.IntegrityError) as error:
            raise Conflict from error
        except (exc.DBAPIError, exc.TimeoutError, OSError, sqlite3.DatabaseError) as error:
            if isinstance(error, exc.ProgrammingError) and error.statement:
                raise  # Our own query is wrong, and the database is not to blame.
            if is_committing and not self.is_sqlite:
                raise Unconfirmed(_cause(error)) from error
            raise Unavailable(_cause(error)) from error

    async def aclose(self) -> None:
        await self.engine.dispose()


@contextmanager
def sharing_a_place(place: asyncio.Lock) -> Iterator[None]:
    """Make this block's transactions share one place in the queue for a connection.

    The queue is served in order of arrival, and SQLite has a single connection. However many tasks
    share a place, whoever comes after them finds only one of them waiting ahead.
    """
    token = _shared_place.set(place)
    try:
        yield
    finally:
        _shared_place.reset(token)


async def lock(tx: Tx, key: int) -> None:
    """Make others who ask for this key wait until the transaction ends.

    The key is usually a server's id. SQLite locks the whole database instead, and there the lock
    must come before the transaction's first write.
    """
    if tx.is_sqlite:
        await tx.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        # Asking for the transaction's id gives it one, which is how `holds_something` knows.
        held = func.pg_advisory_xact_lock(literal(key, BigInteger))
        await tx.execute(select(held, func.txid_current()))


async def lock_before_writing(tx: Tx, key: int) -> None:
    """Take the lock at any point of a transaction. On SQLite, the first write takes it anyway."""
    if not tx.is_sqlite:
        await lock(tx, key)


async def wait_lending_connection(tx: Tx, slow: Awaitable[T], brief: float = BRIEF) -> T:
    """Wait for slow work, and let others use the connection if that takes over `brief` seconds.

    A transaction that has written or locked anything keeps its connection, and so stays whole. One
    that has only read gives it back, so the caller must check that what it read is still current.
    """
    job = asyncio.ensure_future(slow)
    await asyncio.wait([job], timeout=brief)
    if not job.done() and not await holds_something(tx):
        await tx.aclose()
        await asyncio.wait([job])  # Unlike `await job`, this lets it finish if we are cancelled.
    return await job


async def holds_something(tx: Tx) -> bool:
    """Say whether the transaction has written or locked anything."""
    if not tx.is_connected:
        return False
    if tx.is_sqlite:
        # SQLite's driver begins a real transaction only at the first write or lock.
        return bool(_driver_of(await tx.connection()).in_transaction)
    return await tx.scalar(select(func.txid_current_if_assigned())) is not None


async def write_quickly(tx: Tx, statement: UpdateBase, values: Mapping[str, object]) -> int:
    """Run one of the statements that most commands run, and return how many rows it wrote.

    SQLAlchemy would make three trips to SQLite's thread, and the driver's own `execute` makes one.
    The driver converts nothing and fills in no default, so the values must be plain and complete.
    """
    if not tx.is_sqlite:
        return (await tx.execute(statement, values)).rowcount
    connection = await tx.connection()
    if not connection.in_transaction():  # SQLAlchemy commits only what it knows to have begun.
        await connection.begin()
    cursor = await _driver_of(connection).execute(_as_sqlite(statement, tuple(values)), values)
    return int(cursor.rowcount)


def _driver_of(connection: AsyncConnection) -> Any:
    """Return the aiosqlite connection that lies under SQLAlchemy's."""
    assert connection.sync_connection
    return connection.sync_connection.connection.driver_connection


@cache
def _as_sqlite(statement: UpdateBase, keys: tuple[str, ...]) -> str:
    """Return the statement's SQL, with a named parameter for each of these keys."""
    dialect = sqlite_dialect.dialect(paramstyle="named")
    return str(statement.compile(dialect=dialect, column_keys=list(keys)))


def _make_durable(connection: DBAPIConnection, _: object) -> None:
    """Set up a new SQLite connection, so that a commit survives a power cut."""
    cursor = connection.cursor()
    cursor.execute("PRAGMA synchronous = FULL")
    cursor.execute("PRAGMA foreign_keys = ON")
    # The cache is only 256 KB, since the operating system keeps its own copy of the file.
    cursor.execute("PRAGMA cache_size = -256")
    # Without this, erased writing would stay in the file's free pages.
    cursor.execute("PRAGMA secure_delete = ON")
    cursor.close()


def _cause(error: Exception) -> str:
    """Return, in pt-BR, what a driver's error means to the people who play or host."""
    text = str(getattr(error, "orig", error)).lower()
    if "startup parameter" in text:
        return "o PgBouncer não aceita a opção “options” de DATABASE_URL; tire-a do endereço"
    if isinstance(error, exc.TimeoutError) or "locked" in text or "deadlock" in text:
        return "o banco de dados está ocupado"
    if isinstance(error, TimeoutError):
        return "o banco de dados está ocupado, ou não responde"
    if "ssl" in text or "certificate" in text:
        return "a conexão segura com o banco de dados falhou; confira sslmode em DATABASE_URL"
    if "full" in text or "no space" in text or "disk i/o" in text:
        return "o disco da máquina do bot está cheio ou com defeito"
    if "not a database" in text or "malformed" in text:
        return "o arquivo não é um banco de dados, ou está corrompido"
    if "readonly" in text or "unable to open" in text:
        return "a pasta do banco de dados não existe ou não aceita escrita"
    return "o banco de dados está fora do ar ou recusou o acesso"

"""The command line: its words, and turning each failure into one sentence."""

import argparse
import asyncio
import errno
import sys
from pathlib import Path
from typing import Any, NoReturn

from bot import hosting
from bot.problem import HostProblem
from bot.settings import Settings
from bot.storage.database import Unavailable


def _server_id(typed: str) -> int:
    if not (typed.isdecimal() and int(typed) < 1 << 63):
        raise ValueError
    return int(typed)


ARGUMENTS: dict[str, dict[str, Any]] = {
    "ARQUIVO": {"type": Path},
    "ID": {"type": _server_id},
    "--substituir": {"action": "store_true"},
    "--confirmar": {"action": "store_true"},
}
COMMANDS: dict[str, tuple[Any, str]] = {
    "bot": (hosting.run_bot, "conecta ao Discord"),
    "mesa": (hosting.run_table, "os mesmos comandos no terminal, sem token"),
    "iniciar": (hosting.start, "o bot, se há um token; senão, a mesa"),
    "convite": (hosting.invite, "mostra o link para pôr o bot num servidor"),
    "verificar ARQUIVO": (hosting.verify, "refaz cada dado de um combate exportado"),
    "backup ARQUIVO": (hosting.back_up, "copia o banco de dados, mesmo com o bot ligado"),
    "restaurar ARQUIVO [--substituir]": (hosting.restore, "volta a um backup"),
    "saude": (hosting.health, "diz se o bot está conectado e gravando"),
    "exportar-servidor ID ARQUIVO": (
        hosting.export_server,
        "salva num ZIP os dados de um servidor",
    ),
    "apagar-servidor ID --confirmar": (hosting.erase_server, "apaga os dados de um servidor"),
}
USAGE = "Uso: escaramuca COMANDO\n\n" + "\n".join(
    f"  {usage:<34}{help}" for usage, (_, help) in COMMANDS.items()
)
FILE_ERRORS = {
    errno.ENOENT: "não existe",
    errno.EEXIST: "já existe",
    errno.EISDIR: "é uma pasta",
    errno.EACCES: "não pode ser usado, por falta de permissão",
    errno.ENOSPC: "não coube no disco",
}


class _Parser(argparse.ArgumentParser):
    """argparse's own messages are in English."""

    def format_help(self) -> str:
        return f"{USAGE}\n"

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"Falta algo nesse comando, ou não o conheço.\n\n{USAGE}\n")


def main() -> None:
    parser = _Parser()
    subcommands = parser.add_subparsers(required=True)
    for usage, (run, _) in COMMANDS.items():
        name, *words = (word.strip("[]") for word in usage.split())
        subcommand = subcommands.add_parser(name)
        names = [subcommand.add_argument(word, **ARGUMENTS[word]).dest for word in words]
        subcommand.set_defaults(run=run, names=names)
    given = parser.parse_args(sys.argv[1:] or ["--help"])
    try:
        values = [getattr(given, name) for name in given.names]
        if said := asyncio.run(given.run(Settings.load(), *values)):
            print(said)
    except HostProblem as problem:
        sys.exit(str(problem))
    except Unavailable as cause:
        sys.exit(f"Não foi possível continuar: {cause}.")
    except OSError as error:
        cause_text = FILE_ERRORS.get(error.errno or 0, "não pôde ser lido nem gravado")
        sys.exit(f"O arquivo {error.filename or 'pedido'} {cause_text}.")
    except KeyboardInterrupt:
        sys.exit(130)

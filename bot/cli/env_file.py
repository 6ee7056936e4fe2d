"""Mistakes in `.env` that would otherwise pass in silence. No value is ever repeated back."""

import logging
from pathlib import Path

from dotenv.parser import parse_stream

ENV = Path(".env")
MISNAMED = (".env.txt", "env", "env.txt", ".env.example.txt")


def doubts() -> list[str]:
    logging.getLogger("dotenv.main").disabled = True  # it says the same in English
    if not ENV.is_file():
        misnamed = (name for name in MISNAMED if Path(name).is_file())
        return [f"achei o arquivo {name}, mas só leio .env. Mude o nome dele." for name in misnamed]
    found = []
    seen: dict[str, tuple[int, str]] = {}
    with ENV.open(encoding="utf-8-sig", errors="replace") as lines:
        for entry in parse_stream(lines):
            text = entry.original.string
            line = entry.original.line + text[: len(text) - len(text.lstrip())].count("\n")
            if entry.error or (entry.key and entry.value is None):
                found.append(f"a linha {line} do .env foi ignorada: não tem a forma NOME=valor.")
            elif entry.key and entry.value is not None:
                key = entry.key.upper()
                first, value = seen.setdefault(key, (line, entry.value))
                if value and value != entry.value:
                    found.append(
                        f"{key} está nas linhas {first} e {line} do .env, e só a última vale. "
                        "Apague uma delas."
                    )
    return found

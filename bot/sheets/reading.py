"""A CSV, XLSX or JSON file as rows of named cells, each row knowing where it came from."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from bs4 import UnicodeDammit
from openpyxl import load_workbook

from bot.sheets.form import MAX_SHEETS
from rules.names import fold, shorten
from rules.refusal import Refusal

MAX_UNPACKED = 20 << 20
MAX_ROWS = 5000
MAX_COLUMNS = 100
HEADER_WITHIN = 100
MAX_CELLS = 2_000_000  # empty ones too: formatting alone can fill a sheet with them
ALIASES = {
    "personagem": "nome",
    "pontos_de_vida": "pv",
    "pontos_de_magia": "pm",
    "rn": "resistencia_natural",
    "rm": "resistencia_mental",
}
FORMULA = r"'*[=+\-@＝＋－＠]"  # an export puts an apostrophe before a cell that starts so
GUARD = re.compile(f"^'(?={FORMULA})")


class Uncalculated:
    """A formula that was saved without its result."""


@dataclass
class Pairs:
    """A JSON object with its keys as they came, so that a repeated one is noticed."""

    items: list[tuple[str, object]]


@dataclass
class Source:
    place: str
    cells: dict[str, object]  # by column; None where it is empty


@dataclass
class Reading:
    columns: Collection[str]  # those that some game knows
    rows: list[Source] = field(default_factory=list)
    ignored: dict[str, None] = field(default_factory=dict)
    cells: int = 0

    def add(self, place: str, titles: Sequence[object], cells: Sequence[object]) -> None:
        if len(self.rows) == MAX_SHEETS:
            raise Refusal(f"O arquivo tem mais de {MAX_SHEETS} fichas, que é o limite por pessoa.")
        named: dict[str, object] = {}
        for number, title in enumerate(titles):
            column = column_name(title)
            cell = cells[number] if number < len(cells) else None
            if column in named:
                raise Refusal(f"A coluna {column} aparece duas vezes. Deixe só uma.")
            if column in self.columns:
                named[column] = None if _blank(cell) else cell
            elif not (_blank(title) and _blank(cell)):
                untitled = f"{number + 1}ª coluna, sem título"
                self.ignored[untitled if _blank(title) else shorten(str(title).strip(), 40)] = None
        self.rows.append(Source(place, named))


def column_name(title: object) -> str:
    name = re.sub(r"[\W_]+", "_", fold(str(title)[:100])).strip("_")
    return ALIASES.get(name, name)


def _blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def read(data: bytes, columns: Collection[str]) -> Reading:
    reading = Reading(columns)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("Essa planilha é .xls antiga, ou tem senha. Salve como .xlsx ou .csv.")
    if data.startswith(b"PK\x03\x04"):
        _read_workbook(reading, data)
    else:
        text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
        (_read_json if re.match(r'\s*(\[\s*[\[{\]]|\{\s*["}])', text) else _read_csv)(reading, text)
    if not reading.rows:
        raise Refusal(
            "Não achei fichas no arquivo. Ele precisa ser CSV, XLSX ou JSON, com uma coluna "
            "chamada nome e uma ficha por linha. /ficha exportar dá um modelo."
        )
    return reading


def _header_score(reading: Reading, row: Sequence[object]) -> int:
    names = {column_name(cell) for cell in row[:MAX_COLUMNS] if cell}
    return len(names.intersection(reading.columns)) if "nome" in names else 0


def _read_table(reading: Reading, rows: Iterable[Sequence[object]], prefix: str = "") -> bool:
    """Titles and empty rows above the header are passed over. A later header starts a new table."""
    header: Sequence[object] = ()
    last_used = 0
    for number, row in enumerate(rows, 1):
        filled = [cell for cell in row if not _blank(cell)]
        if not filled:
            continue
        set_apart = number > last_used + 1 or not str(filled[0]).strip("`-=_* ")
        last_used = number
        place = f"{prefix}linha {number}"
        score = _header_score(reading, row)
        if number > MAX_ROWS or not all(map(_blank, row[MAX_COLUMNS:])):
            raise Refusal(
                f"A tabela passa do limite de {MAX_ROWS} linhas ou {MAX_COLUMNS} colunas."
            )
        if score > bool(header):
            header = row[:MAX_COLUMNS]
        elif header and not all(map(_blank, row[len(header) :])):
            raise Refusal(
                f"A {place} tem mais células que o cabeçalho. Se um valor contém o separador, "
                "ponha-o entre aspas."
            )
        elif set_apart and len(filled) == 1 and _header_score(reading, header) > 1:
            raise Refusal(
                f"A {place} só tem “{shorten(str(filled[0]), 40)}”, e pode ser uma nota ou uma "
                "ficha. Apague-a, ou preencha mais alguma coluna."
            )
        elif header:
            reading.add(place, header, row)
    return bool(header)


def _read_csv(reading: Reading, text: str) -> None:
    def rows(separator: str, *, strict: bool = False) -> Iterator[list[str]]:
        lines = io.StringIO(text, newline="")
        return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)

    def header_score(separator: str) -> int:
        return max(
            (_header_score(reading, row) for row in islice(rows(separator), HEADER_WITHIN)),
            default=0,
        )

    try:
        reader = rows(max(";,\t|", key=header_score), strict=True)
        _read_table(reading, ([GUARD.sub("", cell) for cell in row] for row in reader))
    except csv.Error:
        after = f" depois da {reading.rows[-1].place}" if reading.rows else ""
        raise Refusal(f"Há aspas sem par, ou uma célula grande demais,{after}.") from None


def _read_workbook(reading: Reading, data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise Refusal(f"Aberta, a planilha passa do limite de {MAX_UNPACKED >> 20} MB.")
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as results,
            closing(load_workbook(io.BytesIO(data), read_only=True)) as formulas,
        ):
            for shown, typed in zip(results.worksheets, formulas.worksheets, strict=True):
                tab = f"aba {shorten(shown.title, 40)}"
                prefix = f"{tab}, " if len(results.worksheets) > 1 else ""
                visible = shown.sheet_state == "visible"
                if not (visible and _read_table(reading, _cells(reading, shown, typed), prefix)):
                    reading.ignored[tab] = None
    except Refusal:
        raise
    except Exception:  # openpyxl fails in a different way for each kind of damage
        raise Refusal("Não consegui abrir a planilha. Salve de novo como .xlsx ou .csv.") from None


def _cells(reading: Reading, shown: Any, typed: Any) -> Iterator[list[object]]:
    for tab in shown, typed:
        tab.reset_dimensions()  # the size that a file declares may be wrong, either way
    for results, formulas in zip(shown.rows, typed.values, strict=True):
        reading.cells += len(results) + 1
        if reading.cells > MAX_CELLS:
            raise Refusal("A planilha tem células demais. Copie só as fichas para uma nova.")
        yield [
            Uncalculated()
            if cell.value is None and formula and cell.data_type != "str"
            else cell.value
            for cell, formula in zip(results, formulas, strict=True)
        ]


def _read_json(reading: Reading, text: str) -> None:
    try:
        # Numbers stay text, and so are read by the same rule as a spreadsheet's.
        document = json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=Pairs)
    except json.JSONDecodeError as error:
        where = f"linha {error.lineno}, coluna {error.colno}"
        raise Refusal(f"O JSON está malformado na {where}. Confira vírgulas e aspas.") from None
    except RecursionError:
        raise Refusal("O JSON tem níveis demais. Ele deve ser uma lista de fichas.") from None
    if isinstance(document, Pairs):
        document = next((v for k, v in document.items if column_name(k) == "fichas"), [document])
    for number, each in enumerate(document if isinstance(document, list) else [document], 1):
        if not isinstance(each, Pairs):
            raise Refusal(f'A ficha {number} do JSON deveria ser como {{"nome": "Ana", "pv": 90}}.')
        reading.add(f"ficha {number}", [k for k, _ in each.items], [v for _, v in each.items])

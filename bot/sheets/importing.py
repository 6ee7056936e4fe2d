"""Rows into sheets: all of them, or a list of every fault with its row and column."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.inputs.field import Field
from bot.inputs.option_line import read_line
from bot.sheets.form import MAX_PARTS, AnyForm, Forms, Values
from bot.sheets.reading import Pairs, Reading, Source, Uncalculated, column_name
from bot.storage.sheets import NamedSheet, StoredSheet
from rules.move import Value
from rules.names import clean_name, fold, listing
from rules.refusal import Refusal
from rules.systems import SYSTEMS, TITLES

SYSTEM = Field("", TITLES, name="sistema")
NAME = Field("", check=clean_name, name="nome")
MOST_FAULTS = 15
MOST_COUNTED = 100


class Faults(Refusal):
    def __init__(self, faults: list[str]) -> None:
        lines = ["Não importei nada. Corrija e envie de novo:", *faults[:MOST_FAULTS]]
        if len(faults) > MOST_COUNTED:
            lines.append("… e muitos outros.")
        elif len(faults) > MOST_FAULTS:
            lines.append(f"… e mais {len(faults) - MOST_FAULTS}.")
        super().__init__("\n".join(lines))


@dataclass
class Import:
    new: list[NamedSheet] = field(default_factory=list)
    changed: dict[int, NamedSheet] = field(default_factory=dict)
    unchanged: list[str] = field(default_factory=list)
    bare: list[str] = field(default_factory=list)  # rows with nothing but a name
    ignored: dict[str, None] = field(default_factory=dict)


def plan(forms: Forms, reading: Reading, existing: list[StoredSheet]) -> Import:
    """A sheet that exists keeps whatever the file has no column for."""
    result = Import(ignored=dict(reading.ignored))
    faults = list[str]()
    stored = {(each.system, fold(clean_name(each.name))): each for each in existing}
    seen: dict[tuple[str, str], str] = {}
    for source in reading.rows:
        if len(faults) > MOST_COUNTED:
            break
        row = _Row(source, faults)
        system = row.system(forms)
        name = row.name()
        if not system:
            continue
        form = forms[system]
        key = (system, fold(name or ""))
        old = stored.get(key)
        sheet = row.sheet(form, form.values(old.sheet) if old else {})
        if name and seen.setdefault(key, source.place) != source.place:
            row.fault("nome", f"{name} já apareceu na {seen[key]}.")
        result.ignored |= {
            f"{column} (não existe em {SYSTEMS[system].title})": None
            for column in row.foreign(form)
        }
        if name and sheet and not old:
            result.new.append(NamedSheet(system, name, sheet))
            if row.filled <= {"nome", "sistema"}:
                result.bare.append(name)
        elif name and old and (sheet, name) != (old.sheet, old.name):
            result.changed[old.id] = NamedSheet(system, name, sheet)
        elif name:
            result.unchanged.append(name)
    if faults:
        raise Faults(faults)
    return result


class _Row:
    def __init__(self, source: Source, faults: list[str]) -> None:
        self.place = source.place
        self.cells = source.cells
        self.faults = faults
        self.filled = {column for column, cell in self.cells.items() if cell is not None}

    def fault(self, column: str, cause: object) -> None:
        self.faults.append(f"• {self.place[0].upper()}{self.place[1:]}, coluna {column}: {cause}")

    def cell(self, option: Field) -> Value | None:
        try:
            return _value(option, self.cells[option.name])
        except Refusal as cause:
            self.fault(option.name, cause)
            return None

    def name(self) -> str | None:
        if "nome" not in self.filled:
            self.fault("nome", "falta o nome.")
        elif fold(name := str(self.cell(NAME) or "")) == "total":
            self.fault("nome", "parece uma linha de soma, e não uma ficha. Apague-a.")
        elif name:
            return clean_name(name)
        return None

    def system(self, forms: Forms) -> str | None:
        if "sistema" in self.filled:
            return str(self.cell(SYSTEM) or "") or None
        for columns in self.filled, set(self.cells):
            fitting = [key for key, form in forms.items() if columns <= _columns_of(form)]
            if len(fitting) == 1:
                return fitting[0]
        self.fault("sistema", f"as colunas não bastam para saber. Escreva {listing(forms, 'ou')}.")
        return None

    def foreign(self, form: AnyForm) -> list[str]:
        return sorted(self.filled - _columns_of(form))

    def sheet(self, form: AnyForm, kept: Values) -> object:
        before = len(self.faults)
        values = {name: value for name, value in kept.items() if name not in self.cells}
        values |= {n: self.cell(option) for n, option in form.columns.items() if n in self.filled}
        try:
            if form.parts in self.filled:
                values[form.parts] = _parts(form, self.cells[form.parts])
            return form.build(values) if len(self.faults) == before else None
        except Refusal as cause:
            self.fault(form.parts, cause)
            return None


def _columns_of(form: AnyForm) -> set[str]:
    return {"sistema", "nome", form.parts, *form.columns}


def _value(option: Field, cell: object) -> Value:
    if isinstance(cell, Uncalculated):
        raise Refusal("a fórmula foi salva sem o resultado. Abra a planilha e salve de novo.")
    if isinstance(cell, list) and all(isinstance(each, str) for each in cell):
        cell = ", ".join(cell)
    if isinstance(cell, list | Pairs):
        raise Refusal("aqui vai um valor só, e não uma lista.")
    return option.read(cell.strip() if isinstance(cell, str) else cell)


def _parts(form: AnyForm, cell: object) -> list[Values]:
    """In a spreadsheet, one to a line and written as in the command; in JSON, a list."""
    options = {"nome": NAME, **form.part_options}
    parts = []
    listed = cell if isinstance(cell, list) else [cell]
    if isinstance(cell, str):
        listed = [line for line in cell.splitlines() if line.strip()]
    if len(listed) > MAX_PARTS:
        raise Refusal(f"Uma ficha tem no máximo {MAX_PARTS} {form.parts}.")
    for each in listed:
        given: Mapping[str, object]
        if isinstance(each, Pairs):
            given = {column_name(key): value for key, value in each.items if value is not None}
        else:
            given = read_line(each, options) if isinstance(each, str) else {}
        if "nome" not in given or not given.keys() <= options.keys():
            raise Refusal(
                f"cada item leva nome, e pode levar {listing(form.part_options, most=20)}."
            )
        parts.append({name: _value(options[name], value) for name, value in given.items()})
    return parts

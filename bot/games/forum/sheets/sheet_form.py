"""A Fórum sheet as commands and files see it: its columns, how it is built, and its card.

A sheet keeps every value that was ever filled in, so it loses nothing when its server changes to
another rule file.
"""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from bot.games.forum.sheets.power_form import options_under, power_from, power_values
from bot.games.forum.text.point_words import cost_words
from bot.games.forum.text.power_words import show_power, what_it_does
from bot.games.forum.text.words import bar_name, starting_empty
from bot.sheet_files.form import (
    FIXED,
    HOW_TO_FIX,
    PROFILE,
    PROFILE_FIELD,
    SheetForm,
    Values,
    checked,
    distinct,
    flag,
    named_fields,
    whole_number_field,
)
from bot.values.field import Field
from bot.values.option_line import read_line
from bot.views.markup import bold, count, escape, number, plain
from rules.dice.expression import Number
from rules.forum import vouching
from rules.forum.bars import PM, PV, USUAL_BARS
from rules.forum.model import Power
from rules.forum.play import backpack, building, powers, sheet_values
from rules.forum.rulefile.declared_names import MAX_KEY
from rules.forum.rulefile.power_compiler import named_power
from rules.forum.rulefile.ruleset import Ruleset
from rules.forum.rulefile.shapes import MAX_TEMPO, MAX_VALUE
from rules.forum.rulefile.shipped import usual
from rules.forum.sheet import ForumSheet
from rules.forum.state import Fighter, ForumFight, ForumHouse
from rules.forum.system import FORUM
from rules.refusal import Refusal
from rules.table.amounts import MAX_NOTATION, dice_in
from rules.table.rests import ONLY_STAFF_REVIVE
from rules.table.system import Play
from rules.text.folding import key_of
from rules.text.lists import listing
from rules.text.names import clean_name

MAX_KEPT = 200  # A sheet keeps at most this many values, for all rule files together.
SPENT = "barras_gastas"
LEVEL = "nivel"
LETTER = re.compile(r"[^\W\d]")


def _amount(help: str) -> Field:
    return whole_number_field(help, 0, MAX_VALUE)


def _pairs(typed: str, column: str = "guardados") -> dict[str, int | str]:
    """Read values written as `forca:3 natureza:fogo`."""
    pairs = read_line(typed, ())
    if len(pairs) > MAX_KEPT or any(len(key) > MAX_KEY for key in pairs):
        raise Refusal(f"Uma ficha guarda até {MAX_KEPT} valores, com nomes de {MAX_KEY} letras.")
    any_number = Field("", bounds=(-MAX_VALUE, MAX_VALUE), kind=int, name=column)
    values: dict[str, int | str] = {}
    for key, text in pairs.items():
        if LETTER.search(text):
            values[key] = clean_name(text, column, MAX_NOTATION)
        else:
            values[key] = int(any_number.read(text))
    return values


def _fixed(typed: str) -> dict[str, int | str]:
    """Read the values that an NPC fixes, each a number or dice."""
    values = _pairs(typed, FIXED)
    for key, value in values.items():
        if isinstance(value, str):
            values[key] = dice_in(value).text
    return values


def _spent(typed: str) -> dict[str, int]:
    """Read what earlier fights took from each bar."""
    amount = replace(_amount(""), name=SPENT)
    return {bar: int(amount.read(value)) for bar, value in _pairs(typed, SPENT).items()}


def _written(pairs: Mapping[str, object]) -> str:
    return " ".join(f"{key}:{value}" for key, value in pairs.items())


def _attribute(rules: Ruleset, key: str) -> Field:
    """Return the field for one of a rule file's attributes: a choice of words, or a number."""
    lexicon = rules.lexicon
    if key in lexicon.choices:
        return Field(key, {word: lexicon.words[word].label for word in lexicon.choices[key]})
    return (
        USUAL_OPTIONS[key] if key in USUAL_BARS else whole_number_field(key, -MAX_VALUE, MAX_VALUE)
    )


def _usual_attribute(key: str) -> Field:
    help = usual().label(key)
    if default := usual().attributes[key]:
        help += f" (padrão {default})"
    return whole_number_field(help, 1 if key == PV else 0, MAX_VALUE)


USUAL_OPTIONS = named_fields(
    **{key: _usual_attribute(key) for key in usual().attributes},
    bloqueia_balas=flag("Consegue se defender de balas?"),
    acoes=whole_number_field("Ações por rodada, para chefes (0: as do combate)", 0, MAX_TEMPO),
)
# PV and PM each have a column for what earlier fights took. The other bars share SPENT.
CARRIED = {"pv_perdidos": PV, "pm_gastos": PM}


class ForumForm(SheetForm[ForumSheet]):
    """The form of a sheet. It has Fórum's own columns until it is put `under` a rule file."""

    game = FORUM.key
    title = FORUM.title
    options = USUAL_OPTIONS
    file_only = named_fields(
        pv_perdidos=_amount("PV perdidos em combates anteriores"),
        pm_gastos=_amount("PM gastos em combates anteriores"),
        barras_gastas=checked("O que combates anteriores tiraram das outras barras", _spent),
        valores_fixos=checked("O que um NPC tem no lugar do que o bot calcularia", _fixed),
        guardados=checked("Valores que o sistema atual não usa", _pairs),
        perfil=PROFILE_FIELD,
    )
    seldom: tuple[str, ...] = ("acoes", *file_only)
    labels = usual().labels | {"pv_perdidos": "PV perdidos", "pm_gastos": "PM gastos"}
    telling = frozenset({PV})
    parts = "poderes"
    part_options = options_under(usual())
    part_command = "ficha poder"
    new_part = "Novo poder"
    bars = fixable = frozenset(USUAL_BARS)

    def __init__(self, house: ForumHouse, *, reveals: bool = False, an_npc: bool = False) -> None:
        self.house = house
        self._reveals = reveals
        self._shows_an_npc = an_npc
        if house.file:
            self._follow(house.rules)

    def _follow(self, rules: Ruleset) -> None:
        """Take the columns and the labels from a server's own rule file."""
        numbers = {key: _attribute(rules, key) for key in rules.attributes}
        self.part_options = options_under(rules)
        known = rules.catalogue if self._reveals else rules.players_catalogue
        self.listed = {key: power.name for key, power in known.items()}
        self.secret = {key: each.name for key, each in rules.catalogue.items() if key not in known}
        self.fixable = frozenset([*rules.derived, *rules.lexicon.bars])
        maxima = [rules.derived[bar] for bar in rules.lexicon.bars if bar in rules.derived]
        copied = [each.names[0] for each in maxima if each.size == 1 and each.names]
        self.bars = frozenset([*rules.lexicon.bars, *copied])
        self.title = rules.name
        self.has_points = bool(rules.making.budgets)
        extras = {k: USUAL_OPTIONS[k] for k in ("bloqueia_balas", "acoes") if k not in numbers}
        self.options = named_fields(**numbers, **extras)
        self.labels = self.labels | rules.labels
        self.telling = frozenset(numbers)
        # An attribute may be written as its first three letters, if no other starts with them.
        starts = Counter(key[:3] for key in numbers)
        self.short = {key[:3]: key for key in numbers if starts[key[:3]] == 1}
        self.seldom = (*extras, *self.file_only)
        if not any("bloqueia_balas" in rule.names for rule in rules.reactions.values()):
            self.idle = ("bloqueia_balas",)

    @property
    def rules(self) -> Ruleset:
        rules: Ruleset = self.house.rules
        return rules

    @property
    def _derived(self) -> list[str]:
        """Return the keys of the derived values, in the file's order."""
        return [key for key in self.rules.lexicon.own if key in self.rules.derived]

    def under(self, house: ForumHouse) -> "ForumForm":
        return ForumForm(house) if house.file else self

    def revealing(self, *, an_npc: bool = False) -> "ForumForm":
        return ForumForm(self.house, reveals=True, an_npc=an_npc)

    def written(self, column: str, value: object) -> str:
        """Tell a column of pairs by their labels, as in "PV 60 e Guarda 15"."""
        if column in (FIXED, SPENT, "guardados"):
            return self._listed(read_line(str(value), ()))
        return super().written(column, value)

    def editable(self, column: str) -> Field | None:
        return self.options.get(column) or USUAL_OPTIONS.get(column)

    def _unused(self, sheet: ForumSheet) -> dict[str, int | str]:
        """Return the values that the rule file has no use for, always in the same order."""
        keys = dict.fromkeys([*usual().attributes, *sorted(sheet.values)])
        held = [key for key in keys if key in sheet.values]
        return {key: sheet.values[key] for key in held if not self._reads(key, sheet)}

    def _reads(self, key: str, sheet: ForumSheet) -> bool:
        """Say whether the rule file uses that value. One from another file may not fit its type."""
        field = self.options.get(key)
        if field and field.choices:
            return key_of(str(sheet.values[key])) in field.choices
        return field is not None and isinstance(sheet.values[key], int)

    def _own_actions(self, sheet: ForumSheet) -> int:
        """Return the sheet's own actions per round, or 0 if `acoes` is an attribute already."""
        return 0 if "acoes" in self.rules.attributes else sheet_values.own_actions(sheet)

    def _common(self, sheet: ForumSheet) -> Values:
        """Return the columns that are the same under any rule file."""
        held = [power_values(power.spec) for power in sheet.powers]
        carried = {key: sheet.lost[bar] for key, bar in CARRIED.items() if bar in sheet.lost}
        others = {bar: lost for bar, lost in sheet.lost.items() if bar not in CARRIED.values()}
        texts = {SPENT: _written(others), FIXED: _written(sheet.fixed), PROFILE: sheet.profile}
        common: Values = {"bloqueia_balas": sheet.blocks_bullets, self.parts: held}
        return common | carried | {column: text for column, text in texts.items() if text}

    def _attributes(self, sheet: ForumSheet) -> dict[str, int | str]:
        """Return the sheet's attributes, with each choice as its word."""
        lexicon = self.rules.lexicon
        attributes: dict[str, int | str] = {}
        for key, value in sheet_values.attributes(self.rules, sheet).items():
            attributes[key] = key_of(lexicon.label(value)) if key in lexicon.choices else value
        return attributes

    def values(self, sheet: ForumSheet) -> Values:
        values = self._attributes(replace(sheet, fixed={})) | self._common(sheet)
        if actions := self._own_actions(sheet):
            values["acoes"] = actions
        if unused := self._unused(sheet):
            values["guardados"] = _written(unused)
        return values

    def held(self, sheet: ForumSheet) -> Values:
        return sheet.values | self._common(sheet)

    def _within_bounds(self, kept: dict[str, int | str]) -> dict[str, int | str]:
        """Return the values of the column `guardados`, or refuse one that may not be there.

        A number for one of this rule file's columns, or for PV or PM, must be within the bounds of
        a typed one.
        """
        for key, value in kept.items():
            always = USUAL_OPTIONS[key] if key in USUAL_BARS else None
            field = self.columns.get(key) or always
            is_of_another_type = field and field.kind is not int and not field.choices
            if is_of_another_type or key in ("nome", "sistema", self.parts):
                raise Refusal(f"Em guardados não cabe {key}, que tem a sua própria coluna.")
            if field and field.kind is int and isinstance(value, int):
                field.read(value)
        return kept

    def build(self, values: Values) -> ForumSheet:
        held = distinct([power_from(each) for each in values.get(self.parts, ())], self.parts)
        given = self._within_bounds(_pairs(values.get("guardados", "")))
        own = values.keys() - {*self.file_only, self.parts, "bloqueia_balas"}
        given |= {key: value for key, value in values.items() if key in own}
        if len(given) > MAX_KEPT:
            raise Refusal(f"Uma ficha guarda até {MAX_KEPT} valores, somando os de todo sistema.")
        lost = {bar: values.get(key) or given.pop(key, 0) for key, bar in CARRIED.items()}
        lost |= _spent(values.get(SPENT, ""))
        return ForumSheet(
            values=given,
            powers=held,
            blocks_bullets=values.get("bloqueia_balas", False),
            lost={bar: int(amount) for bar, amount in lost.items() if amount},
            fixed=_fixed(values.get(FIXED, "")),
            profile=values.get(PROFILE, ""),
        )

    def show(self, sheet: ForumSheet) -> str:
        rules = self.rules
        lines = self.numbers(sheet)
        if sheet.blocks_bullets and "bloqueia_balas" not in self.idle:
            lines[-1] += " · bloqueia balas"
        if actions := self._own_actions(sheet):
            lines[-1] += f" · **{count(actions, 'ação', 'ações')}** por rodada"
        lines += self._points_left(sheet)
        lines += self._how_it_enters(sheet)
        user = self._enlisted(sheet)
        for power in self._as_read(sheet).powers:
            if self._is_secret(power):
                lines.append(f"✨ {bold(power.name)}: só de NPCs")
            else:
                lines.append(show_power(rules, power, user))
        lines += self._footnotes(sheet)
        lines += [f"❗ {escape(doubt)}" for doubt in self.doubts(sheet)]
        return "\n".join(lines)

    def _is_secret(self, power: Power) -> bool:
        return power.spec.is_only_a_name and key_of(power.name) in self.secret

    def _as_read(self, sheet: ForumSheet) -> ForumSheet:
        """Return the sheet with its powers as the file makes them. A secret one is a bare name."""
        sheet = sheet_values.with_powers(self.rules, sheet)
        shown = []
        for power in sheet.powers:
            shown.append(named_power(power.name) if self._is_secret(power) else power)
        return replace(sheet, powers=tuple(shown))

    def _points_left(self, sheet: ForumSheet) -> list[str]:
        budgets = self.rules.making.budgets
        told = [
            f"{escape(budgets[key].label)} **{number(left)}**"
            for key, left in self.points(sheet).items()
        ]
        return [f"🎯 Pontos que restam: {' · '.join(told)}"] if told else []

    def with_passives(self, sheet: ForumSheet) -> list[str]:
        """Return a line on the values that its passives change in a fight, if they change any."""
        told = []
        for key, value in self._in_play(sheet).items():
            told.append(f"{escape(self.rules.label(key))} **{number(value)}**")
        return [f"⚔️ Começa o combate com {listing(told)}."] if told else []

    def _how_it_enters(self, sheet: ForumSheet) -> list[str]:
        """Return lines on how the character will differ from its sheet when a fight starts."""
        rules = self.rules
        if sheet.is_dead:
            return [f"🪦 **Morreu.** {ONLY_STAFF_REVIVE}"]
        lines = self.with_passives(sheet)
        if sheet.lost:
            told = [
                f"{number(amount)} de {bar_name(rules, bar)}" for bar, amount in sheet.lost.items()
            ]
            lines.append(f"🩹 Perdeu {listing(told)}; `{rules.making.way_to_rest}` recupera.")
        return lines

    def _footnotes(self, sheet: ForumSheet) -> list[str]:
        """Return lines on the values that the sheet has, but a player's character does not use."""
        rules = self.rules
        lines = []
        if sheet.fixed:
            lines.append(f"-# Fixado, e só vale num NPC: {escape(self._listed(sheet.fixed))}.")
        unused = self._unused(sheet)
        worked_out = [rules.label(key) for key in unused if key in rules.derived]
        if worked_out:
            names = escape(listing(worked_out, most=MAX_KEPT))
            lines.append(f"-# O bot calcula {names}, e ignora o que foi digitado. {HOW_TO_FIX}")
        kept = {key: value for key, value in unused.items() if key not in rules.derived}
        if kept:
            listed = escape(self._listed(kept))
            lines.append(f"-# Sem uso em {escape(rules.name)}, mas guardado: {listed}.")
        return lines

    def _listed(self, values: Mapping[str, int | str]) -> str:
        told = [f"{self.rules.label(key)} {value}" for key, value in values.items()]
        return listing(told, most=MAX_KEPT)

    def _enlisted(self, sheet: ForumSheet) -> Fighter | None:
        """Return the sheet's fighter in a throwaway fight, where every die shows 1."""
        powers = [*sheet.powers, *backpack.passives_carried(self.rules, sheet)]
        sheet = replace(sheet, powers=tuple(each for each in powers if not self._is_secret(each)))
        play = Play(FORUM, ForumFight(name="", narrators=[], house=self.house), lambda faces: 1)
        try:
            return FORUM.enlist(play, id=1, name="", side="", owner="", sheet_id=None, sheet=sheet)
        except Refusal:  # `doubts` says why.
            return None

    def _in_play(self, sheet: ForumSheet) -> dict[str, int]:
        """Return the values that its passives change, and the bars that start part full."""
        new = self._enlisted(sheet)
        if new is None:
            return {}
        part_full = {bar: now for bar, now in new.bars.items() if 0 < now < new.maxima[bar]}
        return new.changed | part_full

    def outline(self, sheet: ForumSheet) -> str:
        given = {key: value for key, value in (sheet.fixed | sheet.values).items() if value}
        told = (f"{self.rules.label(key)} {value}" for key, value in given.items())
        return ", ".join(power.name for power in sheet.powers) or " · ".join(told)

    def numbers(self, sheet: ForumSheet) -> list[str]:
        """Return a line of attributes and a line of derived values. There is always one line."""
        rules = self.rules
        derived = {}
        with suppress(Refusal):  # `doubts` says why.
            values = sheet_values.values(rules, sheet)
            unshown = starting_empty(rules, sheet)
            derived = {key: values[key] for key in self._derived if key not in unshown}
        groups = sheet_values.attributes(rules, sheet), derived
        return [self._line_of(group) for group in groups if group] or [""]

    def _line_of(self, values: Mapping[str, Number]) -> str:
        lexicon = self.rules.lexicon
        parts = []
        for key, value in values.items():
            shown = bold(lexicon.label(value)) if key in lexicon.choices else f"**{number(value)}**"
            parts.append(f"{escape(self.rules.label(key))} {shown}")
        return " · ".join(parts)

    def on_offer(self) -> list[str]:
        rules = self.rules
        listed = [power.name for power in rules.catalogue.values() if not power.item]
        return [name for name in listed if not building.is_for_npcs(rules, name)]

    def price_of(self, part: str) -> str:
        rules = self.rules
        prices = []
        terms = rules.making.terms.get(key_of(part))
        if terms and terms.points:
            prices.append(cost_words(rules, terms.points))
        price = rules.catalogue[key_of(part)].shop_price
        if price is not None:
            prices.append(f"preço {number(price)}")
        return " · ".join(prices)

    def new_points(self, before: ForumSheet, after: ForumSheet) -> str:
        """Count only what can be spent, since the rest has paid off a debt."""
        try:
            had = building.points_left(self.rules, before)
            has = building.points_left(self.rules, after)
        except Refusal:
            return ""
        gained = {key: has[key] - max(0, had[key]) for key in has if has[key] > max(0, had[key])}
        return escape(cost_words(self.rules, gained)) if gained else ""

    def gains(self, before: ForumSheet, after: ForumSheet) -> list[str]:
        rules = self.rules
        try:
            old = sheet_values.values(rules, sheet_values.of_a_player(before))
            new = sheet_values.values(rules, sheet_values.of_a_player(after))
        except Refusal:
            return []
        return [
            f"{escape(rules.label(key))} {number(old[key])} → **{number(new[key])}**"
            for key in self._derived
            if old[key] != new[key]
        ]

    def prices(self, sheet: ForumSheet) -> list[str]:
        told = []
        total = 0
        for power in self._as_read(sheet).powers:
            if power.shop_price:
                told.append(f"{power.name} {number(power.shop_price)}")
                total += power.shop_price
        if not told:
            return []
        names = escape(listing(told, most=25))
        return [f"💰 Preço do que ela lista: {names}; ao todo, **{number(total)}**."]

    @property
    def has_levels(self) -> bool:
        lexicon = self.rules.lexicon
        return LEVEL in lexicon.own and LEVEL not in lexicon.choices

    def level(self, sheet: ForumSheet) -> int | None:
        if not self.has_levels:
            return None
        return int(sheet_values.values(self.rules, sheet_values.of_a_player(sheet))[LEVEL])

    def line_on(self, thing: str, sheet: ForumSheet | None = None) -> str:
        listed = sheet_values.with_powers(self.rules, sheet).powers if sheet else ()
        own = {key_of(power.name): power for power in listed if not power.fault}
        power = own.get(key_of(thing)) or self.rules.catalogue.get(key_of(thing))
        if power is None or building.is_for_npcs(self.rules, thing):
            return ""
        parts = [plain(part) for part in what_it_does(self.rules, power)]
        return "; ".join(filter(None, [*parts, " ".join(power.text.split())]))

    def points(self, sheet: ForumSheet) -> dict[str, int]:
        if self._shows_an_npc or not self.rules.making.budgets:
            return {}
        try:
            return building.points_left(self.rules, sheet)
        except Refusal:  # `doubts` says why.
            return {}

    @property
    def pricing(self) -> building.Pricing | None:
        return building.pricing(self.rules)

    def unpriced(self, sheet: ForumSheet) -> list[str]:
        return building.unpriced(self.rules, sheet)

    def vouched(self, sheet: ForumSheet, but_for: ForumSheet | None = None) -> ForumSheet:
        return vouching.by_staff(sheet, but_for)

    def still_vouched(self, sheet: ForumSheet, earlier: ForumSheet) -> ForumSheet:
        return vouching.as_in(sheet, earlier)

    def doubts(self, sheet: ForumSheet) -> list[str]:
        rules = self.rules
        try:
            sheet_values.maxima(rules, sheet)
            unmet = [] if self._shows_an_npc else building.faults(rules, sheet)
        except Refusal as cause:
            return [f"Assim ela não entra em combate. {cause}"]
        doubts = [f"Assim ela só entra em combate como NPC. {warning}" for warning in unmet]
        for power in self._as_read(sheet).powers:
            if self._is_secret(power):
                continue
            if power.item:
                doubts.append(f"{power.name} é um item, e para quem joga só vale da /mochila.")
            elif reason := powers.why_idle(rules, power):
                doubts.append(reason)
        return doubts


FORM = ForumForm(ForumHouse())

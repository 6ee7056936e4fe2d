from collections import Counter
from collections.abc import Mapping

from bot.games.forum.words import KINDS, pm_name
from bot.inputs.field import Field
from bot.inputs.option_line import read_line
from bot.sheets.form import SheetForm, Values, checked, distinct, flag, pick, table, whole
from bot.views.markup import bold, count, escape, number, signed
from bot.views.story import EFFECT_KINDS, effect_text
from rules.dice.expression import Number
from rules.effects import MAX_EFFECT_NAME, MAX_ROUNDS
from rules.fight import Effect
from rules.forum import sheets
from rules.forum.house.compiling import MAX_KEY
from rules.forum.house.models import shipped
from rules.forum.house.ruleset import Ruleset
from rules.forum.state import MAX_VALUE, ForumHouse, ForumSheet, LoadedHouse, Power
from rules.forum.system import FIELD_NAMES, FORUM
from rules.names import clean_name, listing
from rules.refusal import Refusal

MAX_KEPT = 200
TESTS = ("ataque", "defesa", "esquiva")
POWER_FIELDS = {
    "bonus": "bonus",
    "dano": "damage",
    "tipo": "kind",
    "pm": "pm",
    "bloqueia_balas": "blocks_bullets",
    "esquivavel": "dodgeable",
}


def _amount(help: str) -> Field:
    return whole(help, 0, MAX_VALUE)


def _kept(typed: str) -> dict[str, int]:
    """`forca:3 nivel:2`"""
    pairs = read_line(typed, ())
    if len(pairs) > MAX_KEPT or any(len(key) > MAX_KEY for key in pairs):
        raise Refusal(f"Uma ficha guarda até {MAX_KEPT} valores, com nomes de {MAX_KEY} letras.")
    any_number = Field("", bounds=(-MAX_VALUE, MAX_VALUE), kind=int, name="guardados")
    return {key: int(any_number.read(value)) for key, value in pairs.items()}


USUAL_OPTIONS = table(
    pv=whole("Pontos de vida (padrão 100)", 1, MAX_VALUE),
    pm=_amount("Pontos de magia"),
    ataque=_amount("Ataque"),
    defesa=_amount("Defesa"),
    esquiva=_amount("Esquiva"),
    dano=_amount("Dano (padrão 10)"),
    iniciativa=_amount("Iniciativa"),
    resistencia_natural=_amount("Resistência Natural"),
    resistencia_mental=_amount("Resistência Mental"),
    armadura=_amount("Bônus de armadura ou uniforme"),
    bloqueia_balas=flag("Consegue se defender de balas?"),
)


class ForumForm(SheetForm[ForumSheet]):
    """Fórum's own, until it is put `under` a rule file."""

    title = FORUM.title
    options = USUAL_OPTIONS
    file_only = table(guardados=checked("Valores que o sistema atual não usa", _kept))
    seldom: tuple[str, ...] = ("guardados",)
    labels = FIELD_NAMES
    telling = frozenset({"pv"})
    parts = "poderes"
    part_options = table(
        bonus=whole("Bônus no teste", -MAX_VALUE, MAX_VALUE),
        testes=checked("Onde vale: ataque (padrão), defesa, esquiva", lambda t: pick(t, TESTS)),
        dano=whole("Dano extra", -MAX_VALUE, MAX_VALUE),
        tipo=Field("Tipo do ataque", KINDS),
        pm=_amount("Custo em PM"),
        bloqueia_balas=flag("Permite defender balas?"),
        esquivavel=flag("Ataque mental que pode ser esquivado?"),
        efeito=Field("Efeito duradouro do poder", {**EFFECT_KINDS, "nenhum": "nenhum"}),
        efeito_valor=whole("Valor do efeito", 1, MAX_VALUE),
        efeito_rodadas=whole("Rodadas que o efeito dura", 1, MAX_ROUNDS),
        efeito_testes=checked(
            "Onde o efeito vale: ataque, defesa, esquiva, dano",
            lambda typed: pick(typed, FORUM.effect_tests),
        ),
    )

    def __init__(self, rules: Ruleset | None = None) -> None:
        self._rules = rules
        if rules:
            numbers = {key: whole(key, -MAX_VALUE, MAX_VALUE) for key in rules.attributes}
            numbers |= {key: USUAL_OPTIONS[key] for key in ("pv", "pm") if key in numbers}
            self.title = rules.name
            self.options = table(**numbers, bloqueia_balas=USUAL_OPTIONS["bloqueia_balas"])
            self.labels = rules.labels
            self.telling = frozenset(numbers)
            starts = Counter(key[:3] for key in numbers)
            self.short = {key[:3]: key for key in numbers if starts[key[:3]] == 1}
            self.seldom = ("guardados", "bloqueia_balas")

    @property
    def rules(self) -> Ruleset:
        return self._rules or shipped()

    def under(self, house: ForumHouse) -> "ForumForm":
        return ForumForm(house.rules) if house.file else self

    def editable(self, column: str) -> Field | None:
        return self.options.get(column) or USUAL_OPTIONS.get(column)

    def _unused(self, sheet: ForumSheet) -> dict[str, int]:
        return {k: v for k, v in sheets.held(sheet).items() if k not in self.rules.attributes}

    def _common(self, sheet: ForumSheet) -> Values:
        powers = [power_values(power) for power in sheet.powers]
        return {"bloqueia_balas": sheet.blocks_bullets, self.parts: powers}

    def values(self, sheet: ForumSheet) -> Values:
        values = sheets.attributes(self.rules, sheet) | self._common(sheet)
        if unused := self._unused(sheet):
            values["guardados"] = " ".join(f"{key}:{value}" for key, value in unused.items())
        return values

    def held(self, sheet: ForumSheet) -> Values:
        return sheets.held(sheet) | self._common(sheet)

    def build(self, values: Values) -> ForumSheet:
        powers = distinct([_power(each) for each in values.get(self.parts, ())], self.parts)
        numbers = _kept(values.get("guardados", ""))
        numbers |= {key: value for key, value in values.items() if type(value) is int}
        if len(numbers) > MAX_KEPT:
            raise Refusal(f"Uma ficha guarda até {MAX_KEPT} valores, somando os de todo sistema.")
        bare = ForumSheet(powers=powers, blocks_bullets=values.get("bloqueia_balas", False))
        return sheets.holding(bare, numbers)

    def show(self, sheet: ForumSheet) -> str:
        rules = self.rules
        lines = self._of_file(sheet) if self._rules else _of_forum(sheet)
        if sheet.blocks_bullets:
            lines[-1] += " · bloqueia balas"
        lines += (_show_power(rules, power) for power in sheet.powers)
        if unused := self._unused(sheet):
            kept = listing(
                (f"{rules.label(key)} {value}" for key, value in unused.items()), most=12
            )
            lines.append(f"-# Sem uso em {escape(rules.name)}, mas guardado: {escape(kept)}.")
        lines += (f"⚠️ {escape(doubt)}" for doubt in self.doubts(sheet))
        return "\n".join(lines)

    def _of_file(self, sheet: ForumSheet) -> list[str]:
        def line(values: Mapping[str, Number]) -> str:
            return " · ".join(
                f"{escape(rules.label(k))} **{number(v)}**" for k, v in values.items()
            )

        rules = self.rules
        known = FORUM.scope_of_sheet(sheet, LoadedHouse(loaded=rules)).values
        derived = {key: known[key] for key in rules.derived if key in known}
        hint = "-# Para mudar os atributos, use `/ficha colar`."
        return [hint, *filter(None, [line(sheets.attributes(rules, sheet)), line(derived)])]

    def doubts(self, sheet: ForumSheet) -> list[str]:
        try:
            sheets.for_fight(self.rules, sheet)
        except Refusal as cause:
            return [f"Assim ela não entra em combate. {cause}"]
        return []


def _of_forum(sheet: ForumSheet) -> list[str]:
    return [
        f"PV **{sheet.pv}** · PM **{sheet.pm}** · Iniciativa **{sheet.initiative}**",
        f"Ataque **{sheet.attack}** · Dano **{sheet.damage}**",
        f"Defesa **{sheet.defence}** · Esquiva **{sheet.dodge}** · Armadura **{sheet.armour}**",
        f"Resistência Natural **{sheet.natural_resistance}** · "
        f"Mental **{sheet.mental_resistance}**",
    ]


def power_values(power: Power) -> Values:
    values = {"nome": power.name, "testes": ", ".join(power.tests)}
    values |= {name: getattr(power, field) for name, field in POWER_FIELDS.items()}
    if effect := power.effect:
        lasting: Values = {
            "efeito": effect.kind,
            "efeito_valor": effect.amount,
            "efeito_rodadas": effect.rounds,
            "efeito_testes": ", ".join(effect.tests),
        }
        values |= lasting
    return {name: value for name, value in values.items() if value}


def _power(values: Values) -> Power:
    name = clean_name(values["nome"], "O nome do poder", MAX_EFFECT_NAME)
    effect = None
    if (kind := values.get("efeito")) and kind != "nenhum":
        if "efeito_valor" not in values:
            raise Refusal(f"O efeito de {name} precisa de efeito_valor.")
        tests = tuple(dict.fromkeys(pick(values.get("efeito_testes", ""), FORUM.effect_tests)))
        effect = Effect(name, kind, values["efeito_valor"], values.get("efeito_rodadas", 1), tests)
    elif not kind and any(option.startswith("efeito_") for option in values):
        raise Refusal(f"Falta dizer, em efeito, que tipo de efeito {name} tem.")
    tests = tuple(dict.fromkeys(pick(values.get("testes", ""), TESTS))) or ("ataque",)
    fields = {field: values[option] for option, field in POWER_FIELDS.items() if option in values}
    return Power(name, tests=tests, effect=effect, **fields)


def _show_power(rules: Ruleset, power: Power) -> str:
    parts = []
    if power.bonus:
        parts.append(f"{signed(power.bonus)} em {listing(power.tests)}")
    if power.damage:
        parts.append(f"{signed(power.damage)} de dano")
    if power.kind:
        parts.append(f"ataque {KINDS[power.kind]}")
    if power.dodgeable:
        parts.append("esquivável")
    if power.blocks_bullets:
        parts.append("bloqueia balas")
    if effect := power.effect:
        parts.append(f"{effect_text(effect)}, por {count(effect.rounds, 'rodada')}")
    if power.pm:
        parts.append(f"custa {power.pm} {pm_name(rules)}")
    return f"✨ {bold(power.name)}: {'; '.join(parts) or 'sem bônus'}"


FORM = ForumForm()

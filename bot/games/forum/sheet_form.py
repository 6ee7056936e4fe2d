from bot.games.forum.words import KINDS
from bot.inputs.field import Field
from bot.sheets.form import SheetForm, Values, checked, distinct, flag, pick, table, whole
from bot.views.markup import bold, count, signed
from bot.views.story import EFFECT_KINDS, effect_text
from rules.effects import MAX_EFFECT_NAME, MAX_ROUNDS
from rules.fight import Effect
from rules.forum.state import MAX_VALUE, ForumSheet, Power
from rules.forum.system import FIELD_NAMES, FORUM, SHEET_FIELDS
from rules.names import clean_name, listing
from rules.refusal import Refusal

TESTS = ("ataque", "defesa", "esquiva")
FIELDS = {"pv": "pv", "pm": "pm", "iniciativa": "initiative", "bloqueia_balas": "blocks_bullets"}
FIELDS |= SHEET_FIELDS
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


class ForumForm(SheetForm[ForumSheet]):
    options = table(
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

    def values(self, sheet: ForumSheet) -> Values:
        flat = {name: getattr(sheet, FIELDS[name]) for name in self.options}
        return flat | {self.parts: [power_values(power) for power in sheet.powers]}

    def build(self, values: Values) -> ForumSheet:
        powers = distinct([_power(each) for each in values.get(self.parts, ())], self.parts)
        return ForumSheet(powers=powers, **{FIELDS[n]: values[n] for n in FIELDS if n in values})

    def show(self, sheet: ForumSheet) -> str:
        lines = [
            f"PV **{sheet.pv}** · PM **{sheet.pm}** · Iniciativa **{sheet.initiative}**",
            f"Ataque **{sheet.attack}** · Dano **{sheet.damage}**",
            f"Defesa **{sheet.defence}** · Esquiva **{sheet.dodge}** · Armadura **{sheet.armour}**",
            f"Resistência Natural **{sheet.natural_resistance}** · "
            f"Mental **{sheet.mental_resistance}**",
        ]
        if sheet.blocks_bullets:
            lines[-1] += " · bloqueia balas"
        return "\n".join(lines + [_show_power(power) for power in sheet.powers])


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


def _show_power(power: Power) -> str:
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
        parts.append(f"custa {power.pm} PM")
    return f"✨ {bold(power.name)}: {'; '.join(parts) or 'sem bônus'}"


FORM = ForumForm()

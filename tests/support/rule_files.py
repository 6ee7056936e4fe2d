"""Random rule files that load, with formulas that are apt to fail in play."""

from rules.forum.house.ruleset import BLOW, CURRENT, ROLLED

OWN = ["a", "b", "pv", "pm", "dobro"]
IN_CLASH = [*OWN, *CURRENT, *BLOW]
IN_LADDER = ["margem", *BLOW]
IN_LADDER += [
    f"{side}.{name}" for side in ("atacante", "alvo") for name in (*OWN, *CURRENT, *ROLLED)
]
DICE = ["1d6", "2d4!", "3d6>>4", "2d20kh", "({})d6", "1d({})", "4dF", "4d6k({})"]
FORMS = ["{} + {}", "{} - {}", "({}) * {}", "({}) / ({})", "max({}; {})", "piso({})", "t({})"]
FORMS += ["se({}; {}; {})", "(({}) > ({}))", "({} e {})", "({} ou nao {})"]


def formula(random, names, *, dice=False, depth=2):
    def part():
        return formula(random, names, dice=dice, depth=depth - 1)

    if not depth or random.random() < 0.3:
        plain = [random.choice(names), random.choice(names), str(random.randint(0, 4)), "1,5"]
        rolled = [random.choice(DICE).format(random.choice(names))] if dice else []
        return random.choice(plain + rolled * 2)
    return random.choice(FORMS).format(part(), part(), part())


def rule_file(random):
    def maybe(key, text):
        return [f'{key} = "{text}"'] if random.random() < 0.5 else []

    def test(names):
        die = maybe("dado", formula(random, names, dice=True, depth=1))
        return [*die, f'total = "{formula(random, names + ["dado"] * 20 * len(die))}"']

    def row(last):
        def rolled():
            return formula(random, IN_LADDER, dice=random.random() < 0.3)

        keys = [] if last else [f'se = "{rolled()}"']
        keys += maybe("dano", rolled()) + maybe("revide", rolled())[: random.randint(0, 1)]
        return f"{{ {', '.join([*keys, f'contra_ataque = {random.random() < 0.2}'.lower()])} }}"

    lines = ['nome = "Acaso"', "[atributos]", "a = 2", "b = 0", "pv = 20", "pm = 3"]
    lines += ["[tabelas]", "t = { 0 = 1, 3 = 2.5 }", "[derivados]", 'dobro = "2 * a"', "[rodada]"]
    lines += maybe("acoes", "a + 1") + maybe("ordem", "fixa")
    lines += ["[iniciativa]", *test(OWN), "[ataque]", *test(IN_CLASH)]
    lines += [*maybe("conjunto", "sim"), *maybe("dano", formula(random, IN_CLASH, dice=True))]
    for reaction in "defesa", "esquiva", "revidar", "aceitar":
        if reaction == "aceitar" or random.random() < 0.6:
            rows = [row(last=False) for _ in range(random.randint(0, 3))] + [row(last=True)]
            lines += [f"[{reaction}]", *test(IN_CLASH), f"escada = [{', '.join(rows)}]"]
            if reaction != "aceitar":
                lines += [f"custo = {random.randint(0, 2)}", *maybe("um_a_um", "sim")]
                lines += maybe("quando", formula(random, [*IN_CLASH, "bloqueia_balas"]))
    return "\n".join(lines)

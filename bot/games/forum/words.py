from bot.views.markup import escape
from rules.forum.house.ruleset import REACTION_WORDS, Grade, Reaction, Ruleset

KINDS = {
    "fisico": "físico",
    "distancia": "à distância",
    "magico": "mágico",
    "bala": "de bala",
    "area": "em área",
    "mental": "mental",
}
HEALTH = ("fora de combate", "por um fio", "com ferimentos", "com arranhões", "sem ferimentos")
ICONS: dict[Grade, str] = {
    "critical": "💥",
    "full": "🎯",
    "partial": "➗",
    "tie": "⚖️",
    "none": "🛡️",
    "counter": "↩️",
}
ORDERS = {
    "perguntar": "perguntar sempre",
    "defesa": "defender",
    "esquiva": "esquivar",
    "revidar": "revidar",
    "aceitar": "aceitar o golpe",
    "melhor": "a melhor reação",
}


def pv_name(rules: Ruleset) -> str:
    return escape(rules.label("pv"))


def pm_name(rules: Ruleset) -> str:
    return escape(rules.label("pm"))


def labels(rules: Ruleset) -> dict[Reaction, str]:
    """Of the reactions that it has."""
    return {reaction: rule.label for reaction, rule in rules.reactions.items()}


def own_label(rules: Ruleset, reaction: Reaction) -> str | None:
    """Where the file calls it otherwise than Fórum does."""
    label = rules.reactions[reaction].label
    return None if label == REACTION_WORDS[reaction][0] else label


def orders(rules: Ruleset) -> dict[str, str]:
    own: dict[str, str] = {
        key: (own_label(rules, key) or ORDERS[key]).lower() for key in rules.reactions
    }
    best = "o melhor entre Defesa e Esquiva" if rules.shipped else "usar a reação que menos dói"
    return {"perguntar": ORDERS["perguntar"], **own, "melhor": best}

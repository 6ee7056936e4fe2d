from bot.views.markup import count
from rules.cronicas.state import Fate

PHASES = {
    "posicionamento": "Posicionamento",
    "alvos": "Alvos",
    "rolamentos": "Rolamentos",
    "resultados": "Resultados",
    "conclusao": "Conclusão",
    "desfecho": "Desfecho",
}
FATES = {
    "morto": "Morto",
    "mutilado": "Mutilado",
    "rendido": "Rendido ou Inconsciente",
    "inconsciente": "Inconsciente",
}
SETTLED = FATES | {"rendido": "Rendido"}
OBSTACLES = {"parede": "🧱 Parede", "arvore": "🌳 Árvore", "buraco": "🕳️ Buraco"}
FALLS = {
    "morto": "cai e morre",
    "mutilado": "cai e sofre uma mutilação",
    "rendido": "cai, e se rende ou desmaia",
    "inconsciente": "cai e desmaia",
}
FELL = {
    "morto": "caiu e morreu",
    "mutilado": "caiu e sofreu uma mutilação",
    "rendido": "caiu, e se rendeu ou desmaiou",
    "inconsciente": "caiu e desmaiou",
}
PIECES = {
    "rei": "rei",
    "rainha": "rainha",
    "bispo": "bispo",
    "cavalo": "cavalo",
    "torre": "torre",
    "peao": "peão",
}


def fate_icon(fate: Fate) -> str:
    return {"morto": "☠️", "mutilado": "🩼", "rendido": "🏳️", "inconsciente": "😵"}[fate]


def wounds(amount: int) -> str:
    return count(amount, "Ferimento") if amount else "sem Ferimentos"


def successes(amount: int) -> str:
    return count(amount, "Sucesso")

"""The rule files that come with the bot."""

from functools import cache, lru_cache
from importlib.resources import files

from rules.forum.house.compiling import compiled
from rules.forum.house.ruleset import Ruleset

MODELS = {
    "forum": "Fórum: o sistema original",
    "diferenca": "Diferença: d10 contra d10, e a diferença fere",
    "d20": "d20: contra uma defesa fixa, com 20 natural",
    "sucessos": "Sucessos: paradas de dados",
    "sem_dados": "Sem dados: atributos e uma tabela de patentes",
    "abaixo": "Abaixo: 3d6 sob a perícia, e defesa ativa",
}
USUAL_DIE = 'dado = "1d6"'


@cache
def model(key: str) -> str:
    return files(__package__).joinpath(f"{key}.toml").read_text("utf-8")


@lru_cache(maxsize=64)
def shipped(die: str = "1d6", initiative_die: str = "1d6") -> Ruleset:
    """Fórum, with a server's own dice. The initiative's is the first in the file."""
    before, first, *others = model("forum").split(USUAL_DIE)
    initiative, usual = (f'dado = "{" ".join(each.split())}"' for each in (initiative_die, die))
    return compiled(before + initiative + usual.join([first, *others]), True)

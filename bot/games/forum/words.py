from rules.forum.state import Reaction

KINDS = {
    "fisico": "físico",
    "distancia": "à distância",
    "magico": "mágico",
    "bala": "de bala",
    "area": "em área",
    "mental": "mental",
}
REACTIONS: dict[Reaction, str] = {
    "defesa": "Defender",
    "esquiva": "Esquivar",
    "revidar": "Revidar",
    "aceitar": "Aceitar",
}
HEALTH = ("fora de combate", "por um fio", "com ferimentos", "com arranhões", "sem ferimentos")
GRADES = {
    "critical": "💥 **Crítico**",
    "full": "🎯 **Dano completo**",
    "partial": "➗ **Dano parcial**",
    "tie": "⚖️ **Empate**",
    "none": "🛡️ **Sem dano**",
    "counter": "↩️ **Sem dano, e abre contra-ataque**",
}
ORDERS = {
    "perguntar": "perguntar sempre",
    "defesa": "defender",
    "esquiva": "esquivar",
    "revidar": "revidar",
    "aceitar": "aceitar o golpe",
    "melhor": "o melhor entre Defesa e Esquiva",
}

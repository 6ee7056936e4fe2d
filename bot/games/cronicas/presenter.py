from collections.abc import Callable

from bot.games.cronicas import controls, story, words
from bot.games.cronicas.board_picture import Board
from bot.games.cronicas.scene import Scene
from bot.views.card import Row
from bot.views.presenter import Offer, Presenter
from rules.cronicas.modifiers import BY_KEY
from rules.cronicas.sheet import PLACES
from rules.cronicas.state import CronicasFight, CronicasHouse, Piece
from rules.cronicas.system import CRONICAS
from rules.events import Event
from rules.names import listing
from rules.secrecy import Sight

TASKS = {
    "target": "🎯 Declarar o Alvo",
    "roll": "🎲 Rolar",
    "reroll": "🔁 Manter ou rolar de novo",
    "choose": "🏅 Escolher o prêmio da vitória",
    "move": "👣 Mover ou ficar",
}


class CronicasPresenter(Presenter[CronicasFight, Piece, CronicasHouse]):
    system = CRONICAS
    tasks = TASKS
    health_title = "Ferimentos que ainda aguenta, em fração do total"

    def house(self, house: CronicasHouse) -> str:
        return f"Sucesso com {listing(map(str, range(house.success, 7)), 'ou')} no d6."

    def setup(self, fight: CronicasFight) -> str:
        return f"Tabuleiro de {fight.size.files}×{fight.size.ranks}. {self.house(fight.house)}"

    def stage(self, fight: CronicasFight) -> str:
        return f"Rodada {fight.round} · {words.PHASES[fight.phase]}"

    def describe(self, event: Event, sight: Sight[CronicasFight]) -> str:
        return story.describe(event, sight.fight)

    def vitals(self, combatant: Piece, sight: Sight[CronicasFight]) -> str:
        if combatant.down:
            return f"☠️ {words.FATES[combatant.fate]}" if combatant.fate else "🏃 fugiu"
        parts = [str(combatant.square)] if combatant.square else []
        parts.append(words.wounds(len(combatant.wounds)))
        if combatant.id not in sight.hidden:
            parts.append(f"Elã {combatant.ela}")
        return ", ".join(parts)

    def posture(self, combatant: Piece) -> str:
        posture = combatant.posture
        ela = {
            True: "sempre gasta Elã",
            False: "nunca gasta Elã",
            None: "decide o Elã a cada teste",
        }
        return f"{'' if posture.intercepts else 'não '}intercepta, e {ela[posture.spends_ela]}"

    def situation(self, fight: CronicasFight, name: Callable[[int], str]) -> list[str]:
        if fight.phase == "desfecho":
            return []
        lines = []
        for piece in fight.standing:
            turn = piece.turn
            if turn.target or turn.rolled:
                doing = f"mira {name(turn.target)}" if turn.target else "se defende"
                rolled = f": {words.successes(piece.successes)}" if turn.rolled else ""
                lines.append(f"🎯 {name(piece.id)} {doing}{rolled}")
            if piece.forced:
                forced = (
                    f"{'' if on else 'sem '}{BY_KEY[k].name}" for k, on in piece.forced.items()
                )
                lines.append(f"🔧 {name(piece.id)}: {listing(forced, most=4)}")
        return lines

    def controls(self, offer: Offer[CronicasFight]) -> list[Row]:
        return controls.controls(offer)

    def picture(self, fight: CronicasFight) -> Board | None:
        scene = Scene.of(fight)
        return Board(scene) if scene.tokens or scene.obstacles or scene.raised else None

    def export(self, combatant: Piece, sight: Sight[CronicasFight]) -> dict[str, object]:
        roll = combatant.roll
        return {
            "casa": str(combatant.square) if combatant.square and combatant.standing else None,
            "ferimentos": len(combatant.wounds),
            "locais": [PLACES[place - 1] for place in combatant.wounds],
            "destino": "fugiu" if combatant.fled else combatant.fate,
            "ela": None if combatant.id in sight.hidden else combatant.ela,
            "teste": roll
            and {"dados": roll.pool, "modificador": roll.modifier, "sucessos": roll.successes},
        }

    def health(self, combatant: Piece) -> float:
        if combatant.fate:
            return 0
        return 1 - len(combatant.wounds) / max(combatant.sheet.falls_at, len(combatant.wounds) + 1)


PRESENTER = CronicasPresenter()

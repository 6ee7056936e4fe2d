"""Posicionamento: the narrator's pieces and terrain, and a place for whoever has none."""

from typing import Literal

from rules.cronicas.events import Placed, TerrainChanged
from rules.cronicas.geometry import Square, between
from rules.cronicas.situation import SURPRISED
from rules.cronicas.state import CronicasFight, Piece
from rules.refusal import Refusal
from rules.system import Play

CronicasPlay = Play[CronicasFight]


def place(play: CronicasPlay, piece: Piece, square: Square) -> None:
    if not piece.standing:
        raise Refusal(f"{piece.name} está fora de combate, e por isso fora do tabuleiro.")
    if square != piece.square and square in play.fight.occupied:
        raise Refusal(f"A casa {square} já tem {occupant(play.fight, square)}. Escolha outra.")
    piece.square = square
    play.emit(Placed(piece.id, square))


def occupant(fight: CronicasFight, square: Square) -> str:
    return next((c.name for c in fight.standing if c.square == square), "um obstáculo")


def shape_terrain(
    play: CronicasPlay,
    terrain: Literal["obstacles", "raised"],
    squares: list[Square],
    *,
    remove: bool,
) -> None:
    fight = play.fight
    for piece in fight.standing:
        if terrain == "obstacles" and not remove and piece.square in squares:
            raise Refusal(f"{piece.name} está em {piece.square}. Tire a peça de lá primeiro.")
    before = set(getattr(fight, terrain))
    after = before.difference(squares) if remove else before.union(squares)
    if after == before:
        raise Refusal("Essas casas já estão assim; nada mudou.")
    setattr(fight, terrain, tuple(sorted(after)))
    play.emit(TerrainChanged(terrain, tuple(squares), remove))


def place_the_rest(play: CronicasPlay) -> None:
    """Also whoever returns to the fight and finds its square taken."""
    fight = play.fight
    taken = set(play.fight.obstacles)
    for piece in fight.combatants:
        if not piece.standing:
            continue
        if piece.square in taken:
            piece.square = None
        elif piece.square:
            taken.add(piece.square)
    while waiting := [piece for piece in fight.standing if piece.square is None]:
        placed = [piece for piece in fight.standing if piece.square]
        piece = min(
            waiting, key=lambda p: (not p.weapon.manejo, sum(c.side == p.side for c in placed))
        )
        free = sorted(set(fight.size.squares()) - fight.occupied)
        if not free:
            raise Refusal(f"Não há casa livre para {piece.name}. Tire obstáculos ou combatentes.")
        place(play, piece, _Placer(fight, piece, placed, waiting).best(free))


def opening_distance(piece: Piece, opponent: Piece) -> int:
    alert = [c for c in (piece, opponent) if not c.forced.get(SURPRISED)] or [piece, opponent]
    ideals = [c.weapon.ideal for c in alert if c.weapon.manejo]
    return max(ideals or [c.weapon.ideal for c in (piece, opponent) if c.weapon.manejo] or [1])


class _Placer:
    """The first side lines up below the middle of the board, and the others above it."""

    def __init__(
        self, fight: CronicasFight, piece: Piece, placed: list[Piece], waiting: list[Piece]
    ) -> None:
        self.fight = fight
        self.piece = piece
        self.occupied = fight.occupied
        self.foes = [c for c in placed if c.side != piece.side]
        self.allies = [c for c in placed if c.side == piece.side]
        self.foes_to_come = any(c.side != piece.side and c.weapon.manejo for c in waiting)
        gaps = (min((a.at.distance(f.at) for f in self.foes), default=0) for a in self.allies)
        self.line = max(gaps, default=3)  # how far from the foes its side stands
        self.backwards = -1 if piece.side == fight.combatants[0].side else 1

    def best(self, free: list[Square]) -> Square:
        if not self.foes:
            size = self.fight.size
            rank = (size.ranks - 1) // 2 + self.backwards * (1 if self.piece.weapon.manejo else 2)
            return min(free, key=Square((size.files - 1) // 2, rank).spread)
        if not self.piece.weapon.manejo:
            return min(free, key=self.as_archer)
        front = [c for c in self.foes if c.weapon.manejo] or self.foes
        foe = min(front, key=lambda c: sum(self.paired(ally, c) for ally in self.allies))
        if self.foes_to_come and self.allies and any(self.paired(a, foe) for a in self.allies):
            return min(free, key=self.in_line)
        return self.facing(free, foe)

    def paired(self, ally: Piece, foe: Piece) -> bool:
        straight = ally.at.file == foe.at.file or ally.at.rank == foe.at.rank
        return straight and ally.at.distance(foe.at) == opening_distance(ally, foe)

    def blocked(self, square: Square, foe: Piece) -> bool:
        return any(each <= self.occupied for each in between(square, foe.at))

    def in_line(self, square: Square) -> tuple[int, ...]:
        first = self.allies[0].at
        gap = min(square.distance(ally.at) for ally in self.allies)
        return abs(square.rank - first.rank), gap < 2, square.spread(first)

    def facing(self, free: list[Square], foe: Piece) -> Square:
        wanted = opening_distance(self.piece, foe)
        ideal = Square(foe.at.file, foe.at.rank + self.backwards * wanted)
        off = min(abs(square.distance(foe.at) - wanted) for square in free)
        ring = (square for square in free if abs(square.distance(foe.at) - wanted) == off)
        return min(ring, key=lambda square: (self.blocked(square, foe), square.spread(ideal)))

    def as_archer(self, square: Square) -> tuple[int, ...]:
        foe = min(self.foes, key=lambda c: square.distance(c.at))
        gap = square.distance(foe.at)
        anchor = self.allies[0].at if self.allies else foe.at
        behind = Square(anchor.file, anchor.rank + self.backwards * (2 if self.allies else 4))
        return (
            max(0, gap - self.piece.weapon.metres),
            max(0, min(max(self.line, 2), 4) + 1 - gap),
            self.blocked(square, foe),
            square.spread(behind),
        )

"""What the board shows, and that in words and as text."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.games.cronicas import words
from rules.cronicas.geometry import Size, Square
from rules.cronicas.sheet import ChessPiece
from rules.cronicas.state import CronicasFight
from rules.names import listing

GLYPHS = dict(zip(words.PIECES, zip("♔♕♗♘♖♙", "♚♛♝♞♜♟", strict=True), strict=True))


class Token(NamedTuple):
    square: Square
    name: str
    piece: ChessPiece
    side: int
    wounds: int
    aims_at: Square | None


@dataclass(frozen=True)
class Scene:
    size: Size
    obstacles: tuple[Square, ...]
    raised: tuple[Square, ...]
    sides: tuple[str, ...]
    tokens: tuple[Token, ...]

    @classmethod
    def of(cls, fight: CronicasFight) -> "Scene":
        squares = {c.id: c.square for c in fight.standing if c.square}
        placed = [c for c in fight.combatants if c.square]
        sides = tuple(dict.fromkeys(c.side for c in placed))
        tokens = tuple(
            Token(
                c.at,
                c.name,
                c.sheet.piece,
                sides.index(c.side),
                len(c.wounds),
                squares.get(c.turn.target or 0),
            )
            for c in placed
            if c.id in squares
        )
        return cls(fight.size, fight.obstacles, fight.raised, sides, tokens)

    def _caption(self, token: Token) -> str:
        aims = f", mira {token.aims_at}" if token.aims_at else ""
        hurt = f", {words.wounds(token.wounds)}" if token.wounds else ""
        return f"{token.name} ({self.sides[token.side]}) em {token.square}{hurt}{aims}"

    @property
    def alt(self) -> str:
        parts = [f"Tabuleiro de {self.size.files} por {self.size.ranks}"]
        parts += map(self._caption, self.tokens)
        for title, squares in ("Obstáculos", self.obstacles), ("Casas elevadas", self.raised):
            if squares:
                parts.append(f"{title}: {listing(map(str, squares), most=20)}")
        return ". ".join(parts) + "."

    def as_text(self) -> str:
        marks = dict.fromkeys(self.obstacles, "●  ")
        for number, token in enumerate(self.tokens, 1):
            marks[token.square] = f"{GLYPHS[token.piece][token.side % 2]}{number:<2}"
        files = range(self.size.files)
        lines = []
        for rank in reversed(range(self.size.ranks)):
            squares = (Square(file, rank) for file in files)
            cells = (f"{'^' if s in self.raised else ' '}{marks.get(s, '·  ')}" for s in squares)
            lines.append(f"{rank + 1:>2} {''.join(cells)}".rstrip())
        lines.append("    " + "   ".join(chr(ord("a") + file) for file in files))
        lines += [f"{n:>2} {self._caption(token)}" for n, token in enumerate(self.tokens, 1)]
        return "\n".join([*lines, "   ● obstáculo   ^ casa elevada"])

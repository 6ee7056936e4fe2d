"""The board as a PNG that can be read at a phone's width."""

import cmath

from PIL import Image, ImageDraw

from bot.games.cronicas import sprites
from bot.games.cronicas.scene import Scene, Token
from bot.games.cronicas.sprites import INK, PAPER
from bot.views import lettering
from rules.cronicas.geometry import Square

FRAME = "#26211c"
LETTERS = "#f3e9d7"
SQUARES = ("#c9ad86", "#f0e2c6")
RAISED = ("#a9c783", "#c3dc9f")
RAISED_EDGE = "#4d6b2c"
BOARD_WIDTH = 928
SMALLEST_CELL = 56


def png(scene: Scene) -> bytes:
    return lettering.encode(picture(scene))


def picture(scene: Scene) -> Image.Image:
    return _Painter(scene).paint()


class _Painter:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        size = scene.size
        self.cell = max(SMALLEST_CELL, BOARD_WIDTH // max(*size, 6))
        # Lettering follows the picture's width, since that is what a phone scales.
        self.type = max(BOARD_WIDTH, self.cell * size.files) // 29
        self.margin = self.type * 3 // 2
        self.line = self.type * 3 // 2
        self.name_size = max(22, self.cell * 25 // 116)
        self.width = max(BOARD_WIDTH, self.cell * size.files) + self.margin + self.type // 2
        self.left = self.margin + max(0, BOARD_WIDTH - self.cell * size.files) // 2
        self.top = self.type // 2
        self.bottom = self.top + self.cell * size.ranks
        self.cut = [token for token in scene.tokens if self.tag(token)[0] != token.name]
        self.sides = sorted({token.side for token in scene.tokens})
        key_lines = (len(self.sides) + 1) // 2 + (len(self.cut) + 1) // 2 + bool(scene.raised)
        height = self.bottom + self.margin + key_lines * self.line + self.top
        self.image = Image.new("RGB", (self.width, height), FRAME)
        self.pen = ImageDraw.Draw(self.image)

    def paint(self) -> Image.Image:
        self.squares()
        self.coordinates()
        for square in self.scene.obstacles:
            self.stamp(sprites.draught(self.cell), self.centre(square))
        for token in self.scene.tokens:
            body = sprites.token(token.piece, token.side, self.cell * 74 // 100)
            self.stamp(body, self.centre(token.square) - 0.11j * self.cell)
        for token in self.scene.tokens:
            if token.aims_at:
                self.arrow(token, token.aims_at)
        for token in self.scene.tokens:
            self.label(token)
        self.key()
        return self.image

    def tag(self, token: Token) -> tuple[str, int]:
        """The name, in smaller letters if that keeps it whole, and their size."""
        for size in self.name_size, self.name_size - 3:
            if lettering.fitted(token.name, size, self.cell - 4) == token.name:
                return token.name, size
        return lettering.fitted(token.name, self.name_size, self.cell - 4), self.name_size

    def centre(self, square: Square) -> complex:
        return complex(
            self.left + (square.file + 0.5) * self.cell,
            self.bottom - (square.rank + 0.5) * self.cell,
        )

    def stamp(self, sprite: Image.Image, at: complex) -> None:
        corner = int(at.real - sprite.width / 2), int(at.imag - sprite.height / 2)
        self.image.paste(sprite, corner, sprite)

    def squares(self) -> None:
        raised = set(self.scene.raised)
        for square in self.scene.size.squares():
            shade = (square.file + square.rank) % 2
            self.tile(self.centre(square), self.cell, shade, raised=square in raised)

    def tile(self, at: complex, side: int, shade: int, *, raised: bool) -> None:
        x, y, edge = at.real - side / 2, at.imag - side / 2, side // 16
        self.pen.rectangle((x, y, x + side, y + side), RAISED_EDGE if raised else SQUARES[shade])
        if raised:
            top = x + edge, y + edge, x + side - edge, y + side - 2 * edge
            self.pen.rectangle(top, RAISED[shade])
            peak = [(1.5, 4.5), (3.25, 1.5), (5, 4.5)]
            self.pen.polygon([(x + a * edge, y + b * edge) for a, b in peak], RAISED_EDGE)

    def coordinates(self) -> None:
        size = min(self.type, self.cell * 3 // 4)
        for file in range(self.scene.size.files):
            at = self.centre(Square(file, 0)).real, self.bottom + self.margin * 0.42
            lettering.write(self.image, chr(ord("a") + file), at, size, LETTERS)
        for rank in range(self.scene.size.ranks):
            at = self.left - self.margin / 2, self.centre(Square(0, rank)).imag
            lettering.write(self.image, str(rank + 1), at, size, LETTERS)

    def arrow(self, token: Token, target: Square) -> None:
        """Set to one side of the line, so that two who aim at each other show two arrows."""
        start = self.centre(token.square)
        length, angle = cmath.polar(self.centre(target) - start)
        unit = self.cell / 100
        turn = cmath.rect(1, angle)
        upright = token.square.distance(target) == 1 and token.square.file == target.file
        # From below it stops short of the name, or passes beside it.
        tip = length - (6 if upright else 62 if turn.imag < -0.6 else 26) * unit
        tail = 20 * unit
        neck = tip - 24 * unit
        aside = 49 if upright else 17
        half = [(tail, 4), (neck, 4), (neck, 14)]
        outline = [*half, (tip, 0), *((along, -out) for along, out in reversed(half))]
        points = (
            start - 0.11j * self.cell + complex(along, (out + aside) * unit) * turn
            for along, out in outline
        )
        corners = [(point.real, point.imag) for point in points]
        fill, edge = sprites.SIDES[token.side % len(sprites.SIDES)]
        self.pen.polygon(corners, fill)
        self.pen.line([*corners, corners[0]], edge, 3 if self.cell > 80 else 1)

    def label(self, token: Token) -> None:
        centre = self.centre(token.square)
        (tag, size) = self.tag(token)
        half = lettering.mask_of(tag, size).width / 2 + 2
        height = self.name_size * 1.15
        bottom = centre.imag + self.cell / 2
        plate = centre.real - half, bottom - height, centre.real + half, bottom
        self.pen.rounded_rectangle(plate, 5, INK)
        lettering.write(self.image, tag, (centre.real, bottom - height / 2), size, PAPER)
        for number in range(min(token.wounds, 3)):
            at = centre + complex(0.35, -0.34 + 0.24 * number) * self.cell
            self.stamp(sprites.wound(self.cell * 34 // 100), at)

    def key(self) -> None:
        """The sides, raised ground, and in full any name that its square had to cut."""
        y = self.bottom + self.margin + self.line / 2
        column = (self.width - self.type) // 2
        sides = [(side, self.scene.sides[side]) for side in self.sides]
        names = [(token.side, f"{token.square}  {token.name}") for token in self.cut]
        for group in sides, names:
            for number, (side, text) in enumerate(group):
                at = complex(self.line * 0.8 + number % 2 * column, y + number // 2 * self.line)
                self.stamp(sprites.token(None, side, self.type), at)
                self.caption(text, at, column)
            y += (len(group) + 1) // 2 * self.line
        if self.scene.raised:
            self.tile(complex(self.line * 0.8, y), self.type, 1, raised=True)
            self.caption("casa elevada", complex(self.line * 0.8, y), column)

    def caption(self, text: str, beside: complex, width: int) -> None:
        text = lettering.fitted(text, self.type, width - 2 * self.type)
        lettering.write(
            self.image, text, (beside.real + self.type * 0.8, beside.imag), self.type, LETTERS, 0
        )

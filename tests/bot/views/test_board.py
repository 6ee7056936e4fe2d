import io
from dataclasses import replace
from itertools import combinations

from PIL import Image

from bot.games.cronicas import sprites, words
from bot.games.cronicas.board_picture import Board
from bot.games.cronicas.scene import Scene
from bot.views import lettering
from tests.support.scripted import Cronicas


def scene():
    fight = Cronicas(
        {"Ana": {"at": "d4", "wounds": (1,)}, "João": {"at": "d5"}}, obstacles="a1", raised="h8"
    )
    fight.declare("Ana", "João")
    return Scene.of(fight.fight)


def test_all_that_the_board_knows_shows_in_the_picture():
    whole = scene()
    ana, joao = whole.tokens
    changes = [{"wounds": 0}, {"aims_at": None}, {"piece": "rei"}, {"side": 1}, {"name": "Âna"}]
    scenes = [whole, replace(whole, obstacles=()), replace(whole, raised=())]
    scenes += [replace(whole, tokens=(ana._replace(**change), joao)) for change in changes]
    pictures = [
        Image.open(io.BytesIO(Board(each).draw().data)).crop((0, 0, 992, 944)).tobytes()
        for each in scenes
    ]
    assert len(set(pictures)) == len(scenes)


def test_sides_differ_in_outline_and_the_six_pieces_in_shape():
    outlines = [sprites.token(None, side, 64).getchannel("A").tobytes() for side in range(6)]
    assert all(a != b for a, b in combinations(outlines, 2))
    assert len({sprites.token(piece, 0, 64).tobytes() for piece in words.PIECES}) == 6


def test_the_font_has_accents_and_a_cut_name_keeps_its_number():
    missing = lettering.mask_of("\U000e0100", 30).tobytes()
    assert all(lettering.mask_of(letter, 30).tobytes() != missing for letter in "ãõçáêíúÁ…")
    assert lettering.fitted("Guarda do Portão 12", 25, 112).endswith(".12")


def test_alt_text_and_the_terminal_board():
    assert (
        "Ana (a) em d4, 1 Ferimento, mira d5. João (b) em d5. Obstáculos: a1"
        in Board(scene()).draw().alt
    )
    rows = scene().as_text().splitlines()
    assert (rows[4].split(), rows[7].split()[1]) == (["4", *"···", "♙1", *"····"], "●")

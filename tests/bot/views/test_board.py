import cmath
import io
from dataclasses import replace
from itertools import combinations

from PIL import Image, ImageChops

from bot.games.cronicas import words
from bot.games.cronicas.board import arrows, drawing, sprites
from bot.games.cronicas.board.layout import BoardLayout
from bot.games.cronicas.board.picture import Board
from bot.views import lettering
from rules.cronicas.geometry import Size
from tests.support.scripted import Cronicas, square


def scene():
    fight = Cronicas(
        {"Ana": {"at": "d4", "wounds": (1,)}, "João": {"at": "d5"}}, obstacles="a1", raised="h8"
    )
    fight.declare("Ana", "João")
    return BoardLayout.of(fight.fight)


def test_all_that_the_board_knows_shows_in_the_picture():
    whole = scene()
    ana, joao = whole.tokens
    changes = [{"wounds": 0}, {"aims_at": None}, {"piece": "rei"}, {"side": 1}, {"name": "Âna"}]
    scenes = [whole, replace(whole, obstacles={}), replace(whole, raised=())]
    scenes += [replace(whole, obstacles={square("a1"): kind}) for kind in ("parede", "buraco")]
    scenes.append(replace(whole, reachable=(square("c3"),)))
    changes += [{"size_level": level} for level in (0, 1, 2, 4, 5, 6)]
    scenes += [replace(whole, tokens=(ana._replace(**change), joao)) for change in changes]
    pictures = [drawing.picture(each).crop((0, 0, 992, 944)).tobytes() for each in scenes]
    assert len(set(pictures)) == len(scenes)


def test_the_file_keeps_the_colours_that_were_painted():
    painted = drawing.picture(scene())
    sent = Image.open(io.BytesIO(Board(scene()).draw().data)).convert("RGB")
    pixels_by_error = ImageChops.difference(painted, sent).convert("L").histogram()
    assert sum(pixels_by_error[20:]) < sum(pixels_by_error) / 1000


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
        "Ana (a) em d4, 1 Ferimento, mira d5. João (b) em d5. Árvore: a1"
        in Board(scene()).draw().alt
    )
    rows = scene().as_text().splitlines()
    assert (rows[4].split(), rows[7].split()[1]) == (["4", *"···", "♙1", *"····"], "●")


def test_a_large_board_is_cropped_to_the_action_once_the_fight_is_on():
    sheets = {"Ana": {"at": "m12"}, "Bia": {"at": "n13"}}
    fight = Cronicas(sheets, size=Size(26, 26)).fight
    assert str(BoardLayout.of(fight).window) == "j9 a q16"
    assert str(BoardLayout.of(fight, whole=True).window) == "a1 a z26"
    preparing = Cronicas(sheets, size=Size(26, 26), start=False).fight
    assert str(BoardLayout.of(preparing).window) == "a1 a z26"
    corner = Cronicas({"Ana": {"at": "z1"}, "Bia": {"at": "z2"}}, size=Size(26, 26)).fight
    assert str(BoardLayout.of(corner).window) == "s1 a z8"


def test_the_squares_of_whoever_is_asked_to_move_are_shaded():
    fight = Cronicas({"Ana": {"at": "a1"}, "Bia": {"at": "h8"}}, obstacles="b1 b2 b3")
    assert set(map(str, BoardLayout.of(fight.fight).reachable)) == {"a2", "a3", "a4", "b4"}
    assert len(BoardLayout.of(fight.fight, fight["Bia"].id).reachable) == 15


def test_arrows_point_at_their_alvo_and_those_of_a_pile_on_land_apart():
    around = [complex(*each) * 100 for each in square("a1").around()]
    heads = [arrow.head for arrow in arrows.towards(0j, around, 100)]
    for tip, left, right in heads:
        assert abs(tip) < 37 and abs(cmath.phase((left + right) / tip)) < 0.01
    necks = [(left + right) / 2 for _, left, right in heads]
    assert min(abs(a - b) for a, b in combinations(necks, 2)) > 20

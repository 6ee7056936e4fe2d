"""Takes off what only adorns a post: tags of any markup, and letters of any style."""

import html
import re
import unicodedata
from collections.abc import Callable, Container
from functools import lru_cache
from itertools import groupby

BREAKS = re.compile(r"\[/tr\]|\[\*\]|<br\s*/?>|</(?:p|div|li|tr|h[1-6])>", re.IGNORECASE)
CELL_END = re.compile(r"\[/t[dh]\]|</t[dh]>", re.IGNORECASE)
STRUCK = re.compile(r"~~.{1,200}?~~|[\[<](s|strike|del)[\]>].{0,200}?[\[<]/\1[\]>]", re.IGNORECASE)
MARKUP = re.compile(
    r"\[img[^\[]*\[/img\]|</?[a-z][^<>]{0,500}>|<a?:\w+:[0-9]+>|(?<!\w):[a-z_]+:(?!\w)"
    r"|\*\*|__|~~|\|\||`",
    re.IGNORECASE,
)
TAG = re.compile(r"\[(/?)([a-z][a-z0-9]{0,11})([= ][^\[\]]{0,300})?\]", re.IGNORECASE)
LONGEST_LONE_TAG = 4  # as Amino's [BCIU]
MOST_DOTS = 60
USUAL_SCALE = 5
STYLED = re.compile(r"(?:LATIN|INDICATOR) .*(?:LETTER|CAPITAL) ([A-Z])$")
SMALL_CAPITAL = re.compile("[ᴀ-ᴢ]")
# Few fonts have these two as small capitals, so generators of styled text borrow their likes.
STAND_INS = str.maketrans("ǫғ", "qf")


def closed_tags(text: str) -> set[str]:
    return {tag[2].lower() for tag in TAG.finditer(text) if tag[1]}


def plain_lines(line: str, closed: Container[str], is_a_title: Callable[[str], bool]) -> list[str]:
    """`closed` are the tags that the text closes somewhere. `[Vida]` and `[Iara]` are no tags."""

    def untagged(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        most = LONGEST_LONE_TAG if tag.start() == 0 else 1
        is_lone = len(name) <= most and not (tag[3] or is_a_title(name))
        return "" if name in closed or is_lone or "=" in tag[0] else tag[0]

    pieces = (CELL_END.sub("\t", STRUCK.sub("", piece)) for piece in BREAKS.split(line))
    return [
        plain_letters(html.unescape(TAG.sub(untagged, MARKUP.sub("", piece).lstrip())))
        for piece in pieces
    ]


def plain_letters(text: str) -> str:
    if text.isascii():
        return text
    return "".join(map(_letter, text.translate(STAND_INS) if SMALL_CAPITAL.search(text) else text))


@lru_cache(maxsize=4096)
def _letter(sign: str) -> str:
    """Unicode's own name for a sign says which letter it dresses up."""
    if ord(sign) < 0x100:
        return sign
    if found := STYLED.search(name := unicodedata.name(sign, "")):
        return found[1].lower() if "SMALL" in name else found[1]
    same = unicodedata.normalize("NFKC", sign)
    return same if len(same) == 1 and same.isascii() and "SCRIPT " not in name[:12] else sign


def _runs(text: str) -> list[tuple[str, int]]:
    signs = (sign for sign in text if not sign.isspace() and sign != "\ufe0f")
    return [(sign, len(list(run))) for sign, run in groupby(signs)]


def are_dots(text: str) -> bool:
    """Whether it is a row such as `★★★☆☆` or `🔴🔴⚪`."""
    runs = _runs(text) if len(text) <= MOST_DOTS else []
    return 0 < len(runs) <= 2 and all(_is_a_dot(sign) for sign, _ in runs)


def rating(dots: str) -> int | None:
    """Returns how many are filled. `☆☆` may be two, or none."""
    runs = _runs(dots)
    filled = (length for sign, length in runs if not _is_hollow(sign))
    return next(filled, 0 if runs[0][1] >= USUAL_SCALE else None)


def _is_a_dot(sign: str) -> bool:
    is_a_line = re.search("ARROW|BOX|LINE", unicodedata.name(sign, ""))
    return sign in "•◦" or (unicodedata.category(sign) == "So" and not is_a_line)


def _is_hollow(sign: str) -> bool:
    name = unicodedata.name(sign, "")
    return sign != "⭐" and bool(re.search("WHITE|LIGHT SHADE|^LARGE CIRCLE", name))

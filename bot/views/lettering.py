"""This module writes text on a picture and encodes it, for the board and the histogram."""

import io
from functools import lru_cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

Colour = str
FONT = files("font_source_sans_pro") / "files" / "SourceSansPro-Bold.ttf"
SAMPLE_EVERY = 4  # A sample has one pixel of this many, across and down.


@lru_cache(maxsize=16)
def font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(FONT), size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=512)
def mask_of(text: str, size: int) -> Image.Image:
    """Return the shape of the text, through which any colour can be pasted."""
    mask = Image.new("L", (int(font(size).getlength(text)) + 2, int(size * 1.3)))
    ImageDraw.Draw(mask).text((1, size), text, 255, font(size), anchor="ls")
    return mask


def write(
    image: Image.Image,
    text: str,
    at: tuple[float, float],
    size: int,
    colour: Colour,
    align: float = 0.5,
) -> None:
    """Write one line, centred vertically on `at`. `align` is 0 to start there, 1 to end there."""
    mask = mask_of(text, size)
    image.paste(colour, (int(at[0] - mask.width * align), int(at[1] - mask.height / 2)), mask)


@lru_cache(maxsize=512)
def fitted(text: str, size: int, width: int) -> str:
    """Cut the text to a width in pixels, keeping the number that tells one Goblin from another."""
    if font(size).getlength(text) <= width:
        return text
    stem, _, last_word = text.rpartition(" ")
    if stem and last_word.isdigit():
        tail = f".{last_word[:3]}"
    else:
        stem, tail = text, "…"
    stem = stem[: 3 * width // size]  # A rough first cut saves measuring a long text many times.
    while len(stem) > 1 and font(size).getlength(stem + tail) > width:
        stem = stem[:-1].rstrip()
    return stem + tail


def encode(image: Image.Image) -> bytes:
    """Return the image as a PNG of 256 colours, which is a third of the size and of the work.

    Its colours are flat, so a sample of its pixels is enough to choose them from.
    """
    sample_size = image.width // SAMPLE_EVERY, image.height // SAMPLE_EVERY
    sample = image.resize(sample_size, Image.Resampling.NEAREST)
    palette = sample.quantize(method=Image.Quantize.FASTOCTREE)
    reduced = image.quantize(palette=palette, dither=Image.Dither.NONE)
    buffer = io.BytesIO()
    reduced.save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()

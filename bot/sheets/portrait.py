"""A phone's picture as a small portrait: upright, and without its place or camera data."""

import io
import warnings

from PIL import Image, ImageOps

from rules.refusal import Refusal

SIDE = 256
MAX_PIXELS = 120_000_000
MAX_DECODED = 40_000_000  # a JPEG is decoded already reduced; the others, whole
TOO_LARGE = "A imagem tem pontos demais: o limite é de {} megapixels. Envie um recorte ou um print."


def shrink(data: bytes) -> bytes:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _shrink(data)
    except Image.DecompressionBombError:
        raise Refusal(TOO_LARGE.format(MAX_PIXELS // 10**6)) from None
    except (OSError, ValueError, SyntaxError, EOFError):  # Pillow's words for a damaged file
        raise Refusal(
            "Não consegui abrir a imagem. Ela precisa ser JPEG, PNG ou WebP; se for uma foto HEIC "
            "do iPhone, envie um print dela."
        ) from None


def _shrink(data: bytes) -> bytes:
    with Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "WEBP"]) as opened:
        _require_at_most(opened, MAX_PIXELS)
        opened.draft("RGB", (2 * SIDE, 2 * SIDE))
        _require_at_most(opened, MAX_DECODED)
        upright = ImageOps.exif_transpose(opened)
    if upright.mode.startswith("I"):  # 16 bits of grey would all be clipped to white
        upright = upright.point(lambda value: value / 256)
    picture = upright.convert("RGBA" if upright.has_transparency_data else "RGB")
    picture.thumbnail((SIDE, SIDE))
    buffer = io.BytesIO()
    picture.save(buffer, "WEBP", quality=85, exif=b"", xmp=b"")
    return buffer.getvalue()


def _require_at_most(image: Image.Image, pixels: int) -> None:
    if image.width * image.height > pixels:
        raise Refusal(TOO_LARGE.format(pixels // 10**6))

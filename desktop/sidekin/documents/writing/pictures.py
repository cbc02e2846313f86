"""Any ordinary picture as a PNG or JPEG that is upright, and no larger than print needs."""

import io
from collections.abc import Callable

from sidekin.core.errors import SidekinError
from sidekin.documents.writing.blocks import Picture
from sidekin.documents.writing.limits import LARGEST_PICTURE_BYTES, MOST_PIXELS, over_limit

LoadImage = Callable[[str], bytes]
"""Gives the bytes of a picture that the Markdown names, or raises a SidekinError."""

LONGEST_SIDE = 2400
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_SMALLER = "Save a smaller copy of {}."


def read_picture(name: str, data: bytes) -> Picture:
    """Always saved anew, which also leaves out where and when a photograph was taken."""
    from PIL import Image, ImageOps

    if len(data) > LARGEST_PICTURE_BYTES:
        limit = f"{LARGEST_PICTURE_BYTES // 2**20} MB in one picture"
        raise over_limit(limit, _SMALLER.format(name))
    too_many_pixels = over_limit(
        f"{MOST_PIXELS // 10**6} megapixels in one picture", _SMALLER.format(name)
    )
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise too_many_pixels
            is_photograph = opened.format in ("JPEG", "MPO", "WEBP")
            opened.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            image = ImageOps.exif_transpose(opened)
            if image.mode.startswith("I;16"):
                image = image.convert("I").point(lambda grey: grey / 256)
            # A colour profile describes one mode, so it goes if the mode changes.
            profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA") else None
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    except SidekinError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_many_pixels from None
    except Exception as error:  # Decoders raise nearly every kind on a broken file.
        raise SidekinError(
            f"{name} is damaged, or is not a PNG, JPEG, GIF, WebP, BMP or TIFF picture. "
            "Save it as PNG or JPEG."
        ) from error
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.info.clear()
    saved = io.BytesIO()
    if is_photograph and image.mode == "RGB":
        image.save(saved, "JPEG", quality=90, icc_profile=profile)
        return Picture(saved.getvalue(), "jpeg", *image.size)
    image.save(saved, "PNG", compress_level=3, icc_profile=profile)
    return Picture(saved.getvalue(), "png", *image.size)

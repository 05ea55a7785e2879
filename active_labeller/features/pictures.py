"""A picture as a project keeps it: a reduced copy, turned upright. Pillow does the reading."""

import base64
import hashlib
import io
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from alcore.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF")
MAX_PIXELS = 80_000_000
# File endings that count as pictures. HEIC, AVIF, GIF and BMP cannot be read, and the user is told so.
ENDING = r"(?i)\.(jpe?g|jfif|png|webp|tiff?|heic|heif|avif|gif|bmp)$"
THUMBNAIL = 240
# JPEG would blur a picture with no side longer than this.
_TINY = 128
_HUGE = f"has more than {MAX_PIXELS // 10**6} million pixels"


@dataclass(frozen=True, slots=True)
class Picture:
    # The original file's checksum, which identifies duplicates and finds the original again.
    checksum: str
    # As JPEG or PNG.
    content: bytes = field(repr=False)

    def __str__(self) -> str:
        return self.checksum

    def __bool__(self) -> bool:
        return bool(self.content)

    @property
    def ending(self) -> str:
        return "png" if self.content.startswith(b"\x89PNG") else "jpg"

    def image(self, side: int) -> "Image":
        """In RGB. A JPEG may come smaller than it is kept, but never smaller than `side`."""
        return _opened(self.content, side)


NO_PICTURE = Picture("", b"")


def file_name(path: str) -> str:
    """Without its folders, which may be named after the classes. macOS writes é as two characters."""
    return unicodedata.normalize("NFC", path.strip().replace("\\", "/").rpartition("/")[2])


def checksum_of(original: bytes) -> str:
    return hashlib.sha256(original).hexdigest()[:32]


def reduced(original: bytes, side: int) -> Picture:
    """A copy with no side longer than `side`, and no metadata. An error's text is meant to follow the file's name."""
    return Picture(checksum_of(original), _saved(_opened(original, side), side))


def data_address(picture: Picture) -> str:
    """For the `src` of an image in a page. Empty for no picture."""
    kind = picture.ending.replace("jpg", "jpeg")
    return f"data:image/{kind};base64,{base64.b64encode(picture.content).decode()}" if picture else ""


@lru_cache(maxsize=400)
def thumbnail(picture: Picture, side: int = THUMBNAIL) -> str:
    """As `data_address`, for a smaller copy."""
    try:
        return data_address(Picture("", _saved(picture.image(side), side))) if picture else ""
    except InputError:  # in a project file that was tampered with
        return ""


def _opened(content: bytes, side: int) -> "Image":
    from PIL import Image, ImageOps

    try:
        image: Image.Image = Image.open(io.BytesIO(content), formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise InputError(_HUGE)
        longest = max(image.size)
        image.draft("RGB", (-(-image.width * side // longest), -(-image.height * side // longest)))
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
        return _in_colour(image)
    except (InputError, MemoryError):
        raise
    except Image.DecompressionBombError as error:
        raise InputError(_HUGE) from error
    except Image.UnidentifiedImageError as error:
        raise InputError("is damaged, or is not JPEG, PNG, WebP or TIFF") from error
    except Exception as error:  # each of Pillow's decoders raises its own
        raise InputError("is damaged or cut short") from error


def _in_colour(image: "Image") -> "Image":
    from PIL import Image

    if image.mode.startswith(("I", "F")):
        # Pillow would clip the values of a 16-bit scan at 255, and leave it all white.
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
        image = Image.fromarray((255 * (values - values.min()) / (np.ptp(values) or 1)).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _saved(image: "Image", side: int) -> bytes:
    image.thumbnail((side, side))
    image.info.clear()
    file = io.BytesIO()
    image.save(file, "PNG" if max(image.size) <= _TINY else "JPEG", quality=85)
    return file.getvalue()

"""Makes small pictures whose colours tell their classes."""

import io
import zipfile

import numpy as np
from PIL import Image

COLOURS = {"red": (200, 40, 40), "green": (40, 200, 40), "blue": (40, 40, 200)}


def encoded(image, format="PNG", **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def picture(colour, seed=0, size=(24, 16), format="PNG"):
    noise = np.random.default_rng((seed, *COLOURS[colour])).integers(-40, 40, (size[1], size[0], 3))
    return encoded(Image.fromarray((noise + COLOURS[colour]).astype(np.uint8)), format)


def coloured(count=10, start=0, **options):
    """By path. Each subfolder has the same names."""
    return {f"{name}/{n}.png": picture(name, start + n, **options) for name in COLOURS for n in range(count)}


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def read_folder(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

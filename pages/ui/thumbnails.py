"""A few pictures side by side."""

import html
from collections.abc import Iterable

from active_labeller.features import Picture, thumbnail


def thumbnails(pictures: Iterable[Picture], rem: float, name: str = "") -> str:
    """As HTML. `name` describes them to a screen reader."""
    addresses = filter(None, map(thumbnail, pictures))
    images = "".join(f'<img src="{address}" alt="{html.escape(name)}">' for address in addresses)
    return f'<div class="al-thumbnails" style="--side:{rem}rem">{images}</div>'

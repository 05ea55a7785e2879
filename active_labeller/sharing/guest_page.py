"""The guests' page: one small document with the owner's row card in it, and nothing of Streamlit."""

import base64
import hashlib
from pathlib import Path
from typing import NamedTuple

_SCRIPTS = ("outbox", "keys", "row", "classes", "menus", "card", "../guest/charts", "../guest/guest")


class GuestPage(NamedTuple):
    html: str
    # Its content security policy, under which only its own script runs and nothing is fetched from elsewhere.
    policy: str

    @classmethod
    def read(cls, app_folder: Path) -> "GuestPage":
        def text(name: str) -> str:
            return (app_folder / "pages" / "ui" / "labelling" / name).read_text(encoding="utf-8")

        script, style = (
            "\n".join(text(f"{name}.js") for name in _SCRIPTS),
            text("card.css") + text("../guest/guest.css"),
        )
        html = text("../guest/guest.html").replace("/* style */", style).replace("/* script */", script)
        allowed = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        policy = (
            f"default-src 'none'; script-src 'sha256-{allowed}'; style-src 'unsafe-inline'; img-src data:; "
            "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        )
        return cls(html, policy)

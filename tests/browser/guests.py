"""A shared app on 127.0.0.1, and guests who speak to it as their page does. The load benchmark uses them too."""

import uuid
from pathlib import Path
from typing import Any

import requests

from tests.browser.driver import Server


def shared_app(home: Path | str) -> Server:
    return Server(home, ("-m", "alcore", "--no-browser", "--share", "--host", "127.0.0.1", "--port"))


class Visitor:
    """One browser's cookies."""

    def __init__(self, link: str) -> None:
        self.link, self.session = link, requests.Session()
        self.session.trust_env = False
        self.opened = self.session.get(link, timeout=120)
        self.page: dict[str, Any] = {}

    def post(self, **message: Any) -> requests.Response:
        response = self.session.post(self.link, json=message, timeout=120)
        if response.ok:
            self.page = response.json()
        return response

    def join(self, name: str, **more: Any) -> "Visitor":
        self.post(do="join", name=name, **more).raise_for_status()
        return self

    @property
    def card(self) -> dict[str, Any]:
        return self.page["card"]

    def event(self, kind: str, name: str | None = None) -> dict[str, Any]:
        about = {"row": self.card["row"], "version": self.card["version"]}
        return {"do": "event", "id": uuid.uuid4().hex, "kind": kind, "name": name, **about}

    def send(self, kind: str, name: str | None = None) -> str:
        """Returns the receipt's error, which is empty if it was saved."""
        self.post(**self.event(kind, name)).raise_for_status()
        return self.card["receipt"]["error"]

"""Mounts a component from the .js and .css files that lie beside this one. They need no build step."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit import runtime


def mount(name: str, *parts: str, **arguments: Any) -> Any:
    """`parts` name other scripts, which are put in front of its own."""
    return _registered(name, parts, runtime.get_instance() if runtime.exists() else None)(**arguments)


@cache
def _registered(name: str, parts: tuple[str, ...], server: object) -> Any:
    """Once for each server, which keeps the registry."""
    script = "\n".join(_read(f"{part}.js") for part in (*parts, name))
    return st.components.v2.component(name, js=script, css=_read(f"{name}.css"), isolate_styles=False)


def _read(file_name: str) -> str:
    return Path(__file__).with_name(file_name).read_text(encoding="utf-8")

"""Mounts a component from the .js and .css files in this folder or below. They need no build step."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit import runtime


def mount(name: str, *parts: str, **arguments: Any) -> Any:
    """`name` is a path such as "labelling/card". `parts` are the paths from there of scripts to go before its own."""
    return _registered(name, parts, runtime.get_instance() if runtime.exists() else None)(**arguments)


@cache
def _registered(name: str, parts: tuple[str, ...], server: object) -> Any:
    """`server` is part of the cache's key, because each server has its own registry of components."""
    path = Path(__file__).parent / name
    script = "\n".join(_read(path.parent / f"{part}.js") for part in (*parts, path.name))
    return st.components.v2.component(path.name, js=script, css=_read(path.with_suffix(".css")), isolate_styles=False)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")

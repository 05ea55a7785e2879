"""Mounts a component from the .js and .css files that lie beside this one. They need no build step."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit import runtime


def mount(name: str, **arguments: Any) -> Any:
    return _registered(name, runtime.get_instance() if runtime.exists() else None)(**arguments)


@cache
def _registered(name: str, server: object) -> Any:
    """Once for each server, which keeps the registry."""
    script, style = (Path(__file__).with_name(name + end).read_text(encoding="utf-8") for end in (".js", ".css"))
    return st.components.v2.component(name, js=script, css=style, isolate_styles=False)

"""Puts a figure on the page, or says why there is none."""

import html

import plotly.graph_objects as go
import streamlit as st

from active_labeller.figures import for_print
from active_labeller.storage import home
from pages.ui.component import mount


def chart(figure: go.Figure, name: str, height: int) -> None:
    """`name` describes it to a screen reader, and must be unique on the page."""
    # Until Streamlit has measured the box, it draws a figure with no height of its own at 450 pixels, and crops it.
    figure.update_layout(height=height)
    st.plotly_chart(figure, height=height, key=f"chart {name}", config={"displayModeBar": False}, alt=name)


def print_buttons(figure: go.Figure, name: str, y: str = "") -> None:
    """Buttons that save the chart above them as a picture. `y` titles the vertical axis in that picture only."""
    data = {"figure": for_print(figure, y).to_json(), "name": name, "file": home.tidy(name)}
    mount("print_chart", key=f"print {name.encode().hex()}", data=data)


def placeholder(text: str, height: int) -> None:
    st.html(f'<div class="al-empty" style="height:{height - 12}px;margin:6px 0">{html.escape(text)}</div>')

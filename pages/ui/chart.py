"""Puts a figure on the page, or says why there is none."""

import html

import plotly.graph_objects as go
import streamlit as st


def chart(figure: go.Figure, name: str, height: int) -> None:
    """`name` describes it to a screen reader, and must be unique on the page."""
    st.plotly_chart(figure, height=height, key=f"chart {name}", config={"displayModeBar": False}, alt=name)


def placeholder(text: str, height: int) -> None:
    st.html(f'<div class="al-empty" style="height:{height - 12}px;margin:6px 0">{html.escape(text)}</div>')

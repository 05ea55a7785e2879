"""Strategies compared on labelled tables."""

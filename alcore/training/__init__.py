"""Trains policies. The only part of alcore that imports torch."""

"""Measurements. Each module is one command, and rewrites its own section of docs/results/."""

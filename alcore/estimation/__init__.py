"""Accuracy, recall, shares, label quality and agreement: arrays in, estimates and intervals out."""

"""Active learning for tables."""

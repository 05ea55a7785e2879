"""A table of cell text becomes a matrix: column kinds, encoders and embeddings."""

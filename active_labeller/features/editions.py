"""A project keeps the rules that it was made under, because its saved history and figures rest on them."""

FIRST = 1
# In edition 2, duplicates may differ in capitals, spaces or a final full stop, and TF-IDF splits unspaced scripts.
LATEST = 2

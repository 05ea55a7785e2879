"""A project keeps the rules that it was made under, because its saved history and figures rest on them."""

FIRST = 1
# From here on, copies may differ in capitals, spaces or a last full stop, and TF-IDF parts text that has no spaces.
LATEST = 2

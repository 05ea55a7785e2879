"""A package, so that the shared browser and server stop when the last test in this folder ends."""

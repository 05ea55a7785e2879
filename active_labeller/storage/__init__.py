"""The project file, the events in it, and the state that they add up to."""

"""The errors that a user can put right."""


class InputError(ValueError):
    """Something the user can put right. The text says how."""


class StaleError(InputError):
    """The project has moved on since this was asked, so nothing was changed."""

"""The one error that users are meant to read."""


class InputError(ValueError):
    """A file or setting cannot be used. The message names the file, column or key."""

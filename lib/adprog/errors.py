"""The errors that users are meant to read."""


class InputError(ValueError):
    """A file or setting cannot be used. The message names the file, column or key."""


class ConvergenceError(RuntimeError):
    """No maximum of the likelihood was found, so there is no fit to return."""

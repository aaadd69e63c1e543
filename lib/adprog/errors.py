"""The errors that users are meant to read."""

from collections.abc import Sequence


class InputError(ValueError):
    """A file or setting cannot be used. The message names the file, column or key."""


class ConvergenceError(RuntimeError):
    """The search for a fit failed, so there is none to return."""


class OutsideTraining(UserWarning):
    """Some forecasts are unlike any that the model learnt from. ``rows`` count from zero."""

    def __init__(self, reason: str, rows: Sequence[int], total: int) -> None:
        super().__init__(f"In {len(rows):,} of {total:,} forecasts, {reason}.")
        self.rows = rows

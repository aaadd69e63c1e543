"""Mixed models that join a penalised spline, patient effects and serial correlation."""

from adprog.errors import ConvergenceError
from adprog.mixed.batches import batches
from adprog.mixed.fitting import fit
from adprog.mixed.result import Result

__all__ = ["ConvergenceError", "Result", "batches", "fit"]

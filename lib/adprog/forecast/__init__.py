"""Forecasts of a score from a patient's visits: GNOVA, its rivals, and `gnova_plus`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from adprog.forecast.forecaster import Forecaster, fit, load

MODELS = ("gnova_plus", "last_value", "mixed", "trees", "ode_rnn", "gnova", "gnova_subsets")
__all__ = ["MODELS", "Forecaster", "fit", "load"]


def __getattr__(name: str) -> Any:
    """Imported late, so that the command line and the workflow can list the models at once."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.forecaster"), name)

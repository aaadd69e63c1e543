"""GNOVA trained on random subsets of visits, so that it has learnt to look backward too."""

from functools import partial

from adprog.forecast.models import gnova

fit, quantiles = partial(gnova.fit, subsets=True), gnova.quantiles

"""How one patient's visits covary, and how that changes with each parameter.

The optimiser sees a variance v as log(1 + v / unit), which is like a logarithm for large values
and still reaches zero. A random intercept and slope are two variances along rotated axes, so
that a perfect correlation is just a variance at zero.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adprog.mixed.design import truncated_cubes

LEAST_NOISE = 1e-7  # in units; keeps the covariance invertible
STARTS = [(0.5, 0.0), (0.05, 1.0), (5.0, -1.0)]  # a range in sds of time, and an angle
BOUNDS = {"noise": (LEAST_NOISE, 40), "range": (-12, 12), "angle": (-np.inf, np.inf)}


@dataclass
class Pairs:
    """Each of some visits with each of some others, patient by patient, in standardised time."""

    first: np.ndarray  # (patients, visits)
    second: np.ndarray
    knots: np.ndarray

    @cached_property
    def gaps(self) -> np.ndarray:
        return np.abs(self.first[:, :, None] - self.second[:, None])

    @cached_property
    def spline(self) -> np.ndarray:
        return truncated_cubes(self.first, self.knots) @ truncated_cubes(self.second, self.knots).mT

    def lines(self, first_angle: float, second_angle: float) -> np.ndarray:
        first = np.cos(first_angle) + np.sin(first_angle) * self.first
        second = np.cos(second_angle) + np.sin(second_angle) * self.second
        return first[:, :, None] * second[:, None]


class Covariance:
    def __init__(
        self,
        times: np.ndarray,
        within: float,
        between: float,
        serial: bool,
        slope: bool,
        patient_knots: np.ndarray,
    ) -> None:
        """``within`` and ``between`` are rough variances, which set the scale and the start."""
        self.centre, self.spread = times.mean(), times.std()
        self.knots = (patient_knots - self.centre) / self.spread
        self.unit = within / 20
        self._guess = {"noise": within / (1 + serial), "major": between}
        if slope:
            self._guess |= {"minor": min(within, between) / 2, "angle": 0}
        if serial:
            self._guess |= {"serial": within, "range": 0}
        if len(patient_knots):
            self._guess["patient_spline"] = within / 10
            basis = truncated_cubes((times - self.centre) / self.spread, self.knots)
            self._spline_size = np.square(basis).sum(1).mean()
        self.names = [*self._guess]
        self.bounds = np.array([BOUNDS.get(name, (0, 40)) for name in self.names]).T

    def starts(self) -> list[np.ndarray]:
        variances = {name: np.log1p(guess / self.unit) for name, guess in self._guess.items()}
        points = (variances | {"range": np.log(span), "angle": angle} for span, angle in STARTS)
        return [*map(np.array, dict.fromkeys(map(self._in_order, points)))]

    def all_noise(self, parameters: np.ndarray) -> np.ndarray:
        """With the serial variance counted as noise."""
        at, variances = dict(zip(self.names, parameters, strict=True)), self._variances(parameters)
        noise = np.log1p((variances["noise"] + variances["serial"]) / self.unit)
        return np.array(self._in_order(at | {"noise": noise, "serial": 0}))

    def equivalents(self, parameters: np.ndarray) -> list[np.ndarray]:
        """Other ranges and angles for the same covariance, where their variance is zero.

        A search cannot leave zero if its range or angle is wrong, and nothing there moves them.
        """
        at = dict(zip(self.names, parameters, strict=True))
        points = []
        if at.get("serial") == 0:
            points += [at | {"range": span} for span in np.arange(-4.5, 4, 1.5)]
        if at["major"] == at.get("minor") == 0:
            points += [at | {"angle": at["angle"] + turn} for turn in np.pi / 8 * np.arange(1, 4)]
        return [np.array(self._in_order(point)) for point in points]

    def pairs(self, first: np.ndarray, second: np.ndarray) -> Pairs:
        first, second = ((each - self.centre) / self.spread for each in (first, second))
        return Pairs(first, second, self.knots)

    def between(
        self, pairs: Pairs, parameters: np.ndarray, same: bool = True
    ) -> tuple[np.ndarray, np.ndarray]:
        """The covariance, (patients, visits, visits), and its derivative by each parameter.

        Noise is shared only if both sides of ``pairs`` are the ``same`` visits.
        """
        at = dict(zip(self.names, parameters, strict=True))
        angle, across = at.get("angle", 0), at.get("angle", 0) + np.pi / 2
        kernels = {"noise": same * np.eye(*pairs.gaps.shape[1:]), "major": np.ones(1)}
        if "angle" in at:
            kernels |= {"major": pairs.lines(angle, angle), "minor": pairs.lines(across, across)}
        if "serial" in at:
            distances = pairs.gaps * np.exp(-at["range"])
            kernels["serial"] = np.exp(-distances)
        if "patient_spline" in at:
            kernels["patient_spline"] = pairs.spline / self._spline_size

        variances = self._variances(parameters)
        covariance = np.zeros_like(pairs.gaps)
        derivatives = np.empty((len(at), *covariance.shape))
        for name, derivative in zip(self.names, derivatives, strict=True):
            if name == "range":
                derivative[:] = variances["serial"] * kernels["serial"] * distances
            elif name == "angle":
                turn = pairs.lines(angle, across) + pairs.lines(across, angle)
                derivative[:] = (variances["major"] - variances["minor"]) * turn
            else:
                covariance += variances[name] * kernels[name]
                derivative[:] = (variances[name] + self.unit) * kernels[name]
        return covariance, derivatives

    def components(self, parameters: np.ndarray) -> dict[str, float]:
        """The parameters in the data's own units. The intercept is the effect at time zero."""
        at, variances = dict(zip(self.names, parameters, strict=True)), self._variances(parameters)
        named = {"noise": variances["noise"], "intercept": variances["major"]}
        if "angle" in at:
            cos, sin = np.cos(at["angle"]), np.sin(at["angle"])
            unscale = np.array([[1, -self.centre / self.spread], [0, 1 / self.spread]])
            axes = unscale @ [[cos, -sin], [sin, cos]]
            (level, both), (_, slope) = axes * [variances["major"], variances["minor"]] @ axes.T
            named |= {"intercept": level, "slope": slope, "intercept_slope": both}
        if "serial" in at:
            named |= {"serial": variances["serial"], "range": np.exp(at["range"]) * self.spread}
        if "patient_spline" in at:
            size = self._spline_size * self.spread**6
            named["patient_spline"] = variances["patient_spline"] / size
        return named

    def _in_order(self, point: dict[str, float]) -> tuple[float, ...]:
        return tuple(point[name] for name in self.names)

    def _variances(self, parameters: np.ndarray) -> dict[str, float]:
        return dict(zip(self.names, self.unit * np.expm1(parameters), strict=True))

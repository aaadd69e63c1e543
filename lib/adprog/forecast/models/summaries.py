"""A history of any length, as a fixed set of numbers for the time that is asked about."""

import numpy as np
from scipy.sparse import csr_array

from adprog.forecast.histories import Questions, spans
from adprog.forecast.models import Setup

# In usual gaps between visits: how fast a visit's weight fades with its distance.
NEAREST, RECENT = 0.1, 4.0


def summarise(questions: Questions, setup: Setup, gap: float) -> np.ndarray:
    """(questions, features). First come each column's recent mean, then its nearest value's offset.

    ``gap`` is the cohort's usual time between visits.
    """
    seen, horizon = questions.histories, questions.horizons()
    scores = setup.scores(seen.values)
    known, filled = 1.0 - np.isnan(scores), np.nan_to_num(scores)
    first = seen.times[seen.starts]
    times = (seen.times - first[seen.owner])[:, None]
    lengths = seen.lengths[questions.owner]
    asked, rows = spans(seen.starts[questions.owner], lengths)
    beyond = np.abs(questions.times[asked] - seen.times[rows]) - np.abs(horizon)[asked]

    def sums(reach: float, *parts: np.ndarray) -> list[np.ndarray]:
        # Near an exponential, but a measure that was last taken long ago never fades to nothing.
        weights = 1 / (1 + beyond / (8 * reach * gap)) ** 8
        matrix = csr_array(
            (weights, rows, np.append(0, lengths.cumsum())), (len(lengths), len(times))
        )
        return [matrix @ part for part in parts]

    weight, total = sums(NEAREST, known, filled)
    present = weight > 0
    nearest = total / np.where(present, weight, 1)
    moments = known, filled, known * times, known * times**2, filled * times
    weight, total, when, square, product = sums(RECENT, *moments)
    mean, centre = (each / np.where(present, weight, 1) for each in (total, when))
    spread = (square - centre * when).clip(0)
    slope = (product - centre * total) / (spread + 2 * gap**2)  # shrunk, as two visits say little
    ahead = present * ((questions.times - first[questions.owner])[:, None] - centre)

    outcome = [np.log1p(weight[:, 0]), np.log1p(spread[:, 0]), ahead[:, 0]]
    for extreme in (np.fmin, np.fmax):
        reached = extreme.reduceat(scores[:, 0], seen.starts)[questions.owner]
        outcome.append(np.nan_to_num(reached) - mean[:, 0])
    for row in questions.neighbours(known[:, 0] > 0):
        closeness = np.exp(-np.abs(questions.times - seen.times[row]) / (2 * gap))
        outcome += [(row >= 0) * each for each in (1, filled[row, 0], closeness)]
    distance, at_entry, end = (
        np.abs(horizon),
        questions.times <= gap / 10,
        setup.times(np.array(setup.end)),
    )
    clock = horizon, distance, distance**0.5, questions.times.clip(0, end) - end / 3, at_entry
    absent = ~present[:, np.unique(setup.sources, return_index=True)[1]]
    measures = mean, nearest - mean, slope * 2 * np.tanh(ahead / 2), absent
    return np.hstack([*measures, np.column_stack([*outcome, *clock])], dtype=np.float32)

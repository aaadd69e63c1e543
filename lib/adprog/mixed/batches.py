"""Patients with the same number of visits share one stack of small matrices."""

from collections.abc import Iterator

import numpy as np

from adprog.errors import InputError

MOST_VISITS = 2000  # A patient's cost is cubic in their visits.
CELLS_AT_ONCE = 2**18  # keeps a stack in cache, and memory independent of the cohort's size
TYPICAL_COLUMNS = 40


def batches(*patients: np.ndarray) -> Iterator[list[np.ndarray]]:
    """Row numbers, (patients, visits), into each table whose column of patient codes is given.

    Every patient of the first table is in one batch. Codes count from zero.
    """
    everybody = patients[0].max(initial=-1) + 1
    counts = np.array([np.bincount(codes, minlength=everybody) for codes in patients])
    if counts[-1].max(initial=0) > MOST_VISITS:
        raise InputError(f"A patient has over {MOST_VISITS} visits. Is the group column right?")
    orders = [np.argsort(codes, kind="stable") for codes in patients]
    starts = counts.cumsum(1) - counts
    shapes = np.ravel_multi_index(tuple(counts), counts.max(1, initial=0) + 1)
    for shape in np.unique(shapes):
        alike = np.flatnonzero(shapes == shape)
        visits = counts[:, alike[0]]
        at_once = 1 + CELLS_AT_ONCE // (visits.sum() * (visits[-1] + TYPICAL_COLUMNS))
        for some in np.split(alike, range(at_once, len(alike), at_once)):
            tables = zip(orders, starts, visits, strict=True)
            yield [order[start[some, None] + np.arange(count)] for order, start, count in tables]

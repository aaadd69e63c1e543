"""Draws each case's controls."""

import numpy as np
import pandas as pd

STRATA = ["gender", "race", "ethnicity"]
STRATUM_WIDTH = 10**8  # in days: puts every stratum beyond the reach of any window


def match(
    cases: pd.DataFrame, pool: pd.DataFrame, ratio: int, window: int, seed: int
) -> pd.DataFrame:
    """Rows of ``person_id`` and ``case``, a position in ``cases``. Nobody is drawn twice.

    Both tables have `STRATA`, and the days ``born``, ``first`` and ``last``. A control is born
    within ``window`` days of the case, and has a row in ``pool`` that spans the case's first to
    last. Cases take turns, so where controls are scarce each has one before any has two.
    """
    strata = pd.concat([cases[STRATA], pool[STRATA]]).groupby(STRATA).ngroup().to_numpy()
    places = strata * STRATUM_WIDTH + np.r_[cases["born"], pool["born"]]
    wanted, reach = places[: len(cases)], min(window, STRATUM_WIDTH // 4)
    pool = pool.assign(place=places[len(cases) :]).sort_values(["place", "person_id", "first"])
    starts = np.searchsorted(pool["place"], wanted - reach)
    stops = np.searchsorted(pool["place"], wanted + reach, "right")
    people, ids = pd.factorize(pool["person_id"])
    firsts, lasts = pool["first"].to_numpy(), pool["last"].to_numpy()
    needs = cases[["first", "last"]].to_numpy()

    rng, case_of = np.random.default_rng(seed), np.full(len(ids), -1)
    waiting = rng.permutation(len(cases)).tolist()
    for _ in range(min(ratio, len(ids))):
        served = []
        for case in waiting:
            near, (first, last) = slice(starts[case], stops[case]), needs[case]
            free = (case_of[people[near]] < 0) & (firsts[near] <= first) & (lasts[near] >= last)
            if len(candidates := people[near][free]):
                case_of[candidates[rng.integers(len(candidates))]] = case
                served.append(case)
        waiting = served
    return pd.DataFrame({"person_id": ids, "case": case_of}).query("case >= 0")

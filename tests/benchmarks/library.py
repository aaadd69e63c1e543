"""Each call that the docs offer in Python, on a usual cohort and on one ten times as large."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from adprog import forecast, mixed
from adprog.cohort import read_visits
from adprog.cohort.generator import simulate
from adprog.errors import OutsideTraining

TIMES = [2, 5, 7.5]


def time_calls(people, folder):
    def timed(name, call, *arguments, **options):
        start = perf_counter()
        result = call(*arguments, **options)
        print(f"{name},{people},{perf_counter() - start:.2f}", flush=True)
        return result

    visits, new = timed("simulate", simulate, people, seed=21), simulate(people, seed=22)
    visits.to_csv(folder / "visits.csv", index=False)
    timed("read_visits", read_visits, folder / "visits.csv")

    formula = "adas13 ~ sex + education + C(apoe4)"
    fitted = timed("mixed.fit", mixed.fit, formula, visits, mean="spline", serial=True)
    timed("mixed: curve", fitted.curve)
    timed("mixed: predict", fitted.predict, new, new[new["years"] < 1.5])

    for name in forecast.MODELS:
        model = timed(f"{name}: fit", forecast.fit, visits, name, "mmse")
        timed(f"{name}: save", model.save, folder / name)
        model = timed(f"{name}: load", forecast.load, folder / name)
        timed(f"{name}: predict", model.predict, new, TIMES)
    spread = timed("distribution", model.distribution, new, TIMES)
    timed("distribution: at_least", spread.at_least, 24)
    timed("distribution: crps", spread.crps, spread.quantile(0.5))


if __name__ == "__main__":
    warnings.simplefilter("ignore", OutsideTraining)
    print("call,people,seconds")
    for people in (1727, 17_270):
        with TemporaryDirectory() as folder:
            time_calls(people, Path(folder))

from statistics import median
from time import perf_counter

ROUNDS = 3


class Timed(float):
    """Seconds that a contender measured itself."""


def side_by_side(**contenders):
    """Median seconds a unit of work. Each contender returns how many units it did.

    A contender in another process returns `Timed`, so that its start is not counted.
    Contenders take turns, so that a change in the machine's load falls on all of them.
    """
    seconds = {name: [] for name in contenders}
    for _ in range(ROUNDS):
        for name, run in contenders.items():
            start = perf_counter()
            units = run()
            own = isinstance(units, Timed)
            seconds[name].append(units if own else (perf_counter() - start) / units)
    return {name: median(each) for name, each in seconds.items()}

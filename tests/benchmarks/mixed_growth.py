"""Time and memory of one serial spline fit, as the cohort grows."""

import tracemalloc
from time import perf_counter

from adprog.cohort.generator import simulate
from adprog.mixed.gelir.models import Analysis
from adprog.mixed.gelir.sample import prepare

print("patients,visits,seconds,peak_mb")
for patients in (1_000, 10_000, 100_000):
    analysis = Analysis.of(prepare(simulate(patients)), "adas13", "published")
    start = perf_counter()
    result = analysis.fit("spline, serial")
    seconds = perf_counter() - start
    tracemalloc.start()  # in a second fit, since tracing slows it
    analysis.fit("spline, serial")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"{patients},{result.n_visits},{seconds:.2f},{peak / 1e6:.0f}", flush=True)

"""Time and memory as the input grows. Each job runs in a process of its own."""

import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import pandas as pd

from adprog.cohort.generator import simulate
from adprog.ehr.omop import pipeline
from adprog.ehr.omop.cohort import Design
from adprog.ehr.simulator import write_omop
from adprog.mixed.gelir.models import Analysis
from adprog.mixed.gelir.sample import prepare


def write_visits(folder, patients):
    prepare(simulate(patients)).to_parquet(folder / "visits.parquet")


def mixed_spline_serial(folder):
    rows = pd.read_parquet(folder / "visits.parquet")
    Analysis.of(rows, "adas13", "published").fit("spline, serial")


def omop_to_features(folder):
    pipeline.prepare(folder, Design(), folder / "out", threads=1)


def measured(job, *arguments):
    start = perf_counter()
    job(*arguments)
    return perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


JOBS = [
    (write_visits, mixed_spline_serial, (10_000, 100_000)),
    (write_omop, omop_to_features, (18_000, 180_000)),  # about 160,000 of whom are matched
]

if __name__ == "__main__":
    print("name,patients,seconds,peak_mb")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for write, job, sizes in JOBS:
            for patients in sizes:
                with TemporaryDirectory() as folder:
                    pool.submit(write, Path(folder), patients).result()
                    seconds, peak = pool.submit(measured, job, Path(folder)).result()
                print(f"{job.__name__},{patients},{seconds:.1f},{peak:.0f}", flush=True)

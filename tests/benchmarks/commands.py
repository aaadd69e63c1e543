"""Each command as a user runs it, on a usual input and on one ten times as large."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

COMMANDS = [
    "--help",
    "simulate cohort --out cohort --patients {people} --seed 11",
    "visits cohort --out visits.csv",
    "fit cohort --model mixed --out mixed",
    "fit cohort --model trees --out trees",
    "fit cohort --model gnova_plus --out model",
    "simulate cohort --out new --patients {new} --seed 12",
    "predict model new --at 2,5,7.5 --out forecasts.csv",
    "simulate ehr --out omop --patients {records} --seed 13",
    "ehr-cohort omop --out cases.csv",
]
SIZES = {"people": 1727, "new": 10_000, "records": 11_000}

if __name__ == "__main__":
    print("command,seconds,peak_mb")
    for times in (1, 10):
        with TemporaryDirectory() as folder:
            for command in COMMANDS:
                line = command.format(**{name: times * size for name, size in SIZES.items()})
                words = [Path(sys.executable).with_name("adprog"), *line.split()]
                start, quiet = perf_counter(), subprocess.DEVNULL
                process = subprocess.Popen(words, cwd=folder, stdout=quiet, stderr=quiet)
                _, status, usage = os.wait4(process.pid, 0)
                assert status == 0, line
                print(
                    f'"{line}",{perf_counter() - start:.1f},{usage.ru_maxrss // 1024}', flush=True
                )

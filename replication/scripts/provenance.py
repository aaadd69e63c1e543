"""How a run was made, from what its jobs recorded."""

import json
import platform
import re
from collections.abc import Iterable
from graphlib import TopologicalSorter
from importlib import metadata
from itertools import pairwise
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Curve

from adprog.report.diagrams import DATA, LATENT, NETWORK, Box, diagram

LANES = ("gnova", "beyond", "gelir", "grud_retain")


def versions() -> dict[str, str]:
    needed = (each for each in metadata.requires("adprog") or [] if "extra" not in each)
    names = ["adprog", *(re.split(r"[^\w-]", each)[0] for each in needed)]
    found = {platform.system(): platform.machine(), "Python": platform.python_version()}
    return found | {name: metadata.version(name) for name in names}


def jobs_behind(files: Iterable[str], run: Path) -> pd.DataFrame:
    """The jobs that ``files`` come from, however far back, with the rules that each ``reads``."""
    records = sorted(run.glob("logs/**/*.usage"), key=lambda file: file.stat().st_mtime)
    jobs = [json.loads(file.read_text()) for file in records]
    for job in jobs:
        job["step"] = re.sub("_notebook_.*", "_notebooks", job["rule"])
    maker = {file: number for number, job in enumerate(jobs) for file in job["output"]}
    found, waiting = set(), [maker[file] for file in files if file in maker]
    while waiting:
        if (number := waiting.pop()) not in found:
            found.add(number)
            earlier = {maker[file] for file in jobs[number]["input"] if file in maker}
            jobs[number]["reads"] = {jobs[each]["step"] for each in earlier}
            waiting += earlier
    return pd.DataFrame([jobs[number] for number in found])


def usage(jobs: pd.DataFrame) -> pd.DataFrame:
    rules = jobs.groupby(jobs["step"].rename("rule"))
    table = {"jobs": rules.size(), "minutes": rules["seconds"].sum() / 60}
    table["peak GB"] = rules["peak_mb"].max() / 1000
    return pd.DataFrame(table)


def routes(jobs: pd.DataFrame) -> list[list[tuple[str, int]]]:
    """Each arrow as its stops, a name and a row each. Each rule is below all that it reads.

    An arrow has a stop of its own in each row that it passes, where no box can then be.
    """
    reads = jobs.groupby("step")["reads"].agg(lambda each: set().union(*each)).to_dict()
    above: dict[str, set[str]] = {}
    row: dict[str, int] = {}
    for step in TopologicalSorter(reads).static_order():
        above[step] = reads[step].union(*(above[each] for each in reads[step]))
        row[step] = 1 + max((row[each] for each in reads[step]), default=-1)
    # An arrow that a longer path implies would only clutter the picture.
    arrows = [
        (a, b) for b in reads for a in sorted(reads[b]) if not any(a in above[c] for c in reads[b])
    ]
    row |= {a: min(row[b] for c, b in arrows if c == a) - 1 for a, _ in arrows if not reads[a]}
    return [
        [(a, row[a]), *((f"{a} to {b}", y) for y in range(row[a] + 1, row[b])), (b, row[b])]
        for a, b in arrows
    ]


def graph(jobs: pd.DataFrame) -> Figure:
    """A column for each paper. Arrows turn only between rows, so that they cross no box."""

    def lane(name: str) -> str:
        shared = "grud_retain" if name.startswith("simulate_ehr") else "beyond"
        return next((each for each in LANES if name.split()[-1].startswith(each)), shared)

    arrows = routes(jobs)
    stops = pd.DataFrame(sorted({stop for each in arrows for stop in each}), columns=["name", "y"])
    stops["lane"] = stops["name"].map(lane)
    widths = stops.groupby(["lane", "y"]).size().groupby("lane").max().reindex(LANES).dropna()
    centres, slot = 10 * (widths.cumsum() - widths / 2) / widths.sum(), 10 / widths.sum()
    links = [link for each in arrows for link in pairwise(each)]
    x: dict[tuple[str, int], float] = {}
    for (y, paper), names in stops.groupby(["y", "lane"])["name"]:
        # In the order of what they read, so that few arrows cross each other.
        pull = {n: pd.Series([x[a] for a, b in links if b == (n, y)]).mean() for n in names}
        for place, name in enumerate(pd.Series(pull).sort_values(kind="stable").index):
            x[name, y] = centres[paper] + slot * (place - (len(names) - 1) / 2)

    boxes: dict[str, Box] = {}
    for name, y in {end for each in arrows for end in (each[0], each[-1])}:
        colour = (
            LATENT if name.endswith("notebooks") else NETWORK if name.startswith(LANES) else DATA
        )
        words = name.removeprefix(f"{lane(name)}_").replace("_", "\n")
        boxes[name] = x[name, y], y, words, colour
    bottom = stops["y"].max() + 0.5
    figure = diagram(dict(sorted(boxes.items())), [], 0.95 * (bottom + 0.5))
    (axes,) = figure.axes
    axes.set_ylim(bottom, -0.5)
    for start, end in links:
        (a, b), y = (x[start], x[end]), start[1]
        points = [(a, y), (a, y + 0.24), (a, y + 0.5), (b, y + 0.42), (b, y + 0.68), (b, y + 1)]
        codes = [Curve.MOVETO, Curve.LINETO, *[Curve.CURVE4] * 3, Curve.LINETO]
        axes.add_patch(PathPatch(Curve(points, codes), fill=False, edgecolor="#555555"))
    for name, y in sorted({each[-1] for each in arrows}):
        tip = y - 0.235 - 0.09 * boxes[name][2].count("\n")
        axes.plot(x[name, y], tip, "v", color="#555555", markersize=5)
    for name, (centre, y, _, colour) in sorted(boxes.items()):
        if colour == LATENT:
            axes.text(centre, y + 0.4, lane(name), ha="center", weight="bold")
    return figure

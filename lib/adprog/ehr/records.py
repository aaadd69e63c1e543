"""People's records, kept sparse and made dense a batch at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

STEPS, STEP_YEARS = 21, 0.5
FOLDS = 6  # for development, numbered from zero. The next is held out.
PEOPLE_AT_ONCE = 128


@dataclass
class Batch:
    """A row for each step that each person is followed, with no padding.

    Rows run step by step, as in a PackedSequence. People are in order of falling follow-up, so
    those at any step are the first few of those at the step before.
    """

    people: np.ndarray
    sizes: list[int]  # people at each step
    values: np.ndarray  # (rows, features), zero where nothing is recorded
    mask: np.ndarray  # (rows, features): whether something is recorded
    usual: np.ndarray  # (features,): what stands in for a value never seen
    demographics: int  # The first features, which are known at every step.

    @cached_property
    def step(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def place(self) -> np.ndarray:
        """Each row's position in ``people``."""
        return np.concatenate([*map(np.arange, self.sizes)])

    @cached_property
    def carried(self) -> np.ndarray:
        """The latest recorded value."""
        carried = np.where(self.mask, self.values, self.usual)
        for before, now in self._neighbours():
            np.copyto(carried[now], carried[before], where=~self.mask[now])
        return carried

    @cached_property
    def gaps(self) -> np.ndarray:
        """Years since the last earlier record, or since follow-up began (Che et al. 2018)."""
        gaps, unseen = np.zeros_like(self.values), ~self.mask
        for before, now in self._neighbours():
            gaps[now] = gaps[before] * unseen[before] + STEP_YEARS
        return gaps

    @cached_property
    def counts(self) -> np.ndarray:
        """At how many steps so far each feature was recorded."""
        counts = self.mask.astype(np.float32)
        for before, now in self._neighbours():
            counts[now] += counts[before]
        return counts

    def by_person(self, rows: np.ndarray, fill: float = np.nan) -> np.ndarray:
        """(people, STEPS, ...) from (rows, ...)."""
        table = np.full((len(self.people), STEPS, *rows.shape[1:]), fill, rows.dtype)
        table[self.place, self.step] = rows
        return table

    def without(self, hidden: np.ndarray) -> Self:
        """As if ``hidden``, which broadcasts to (rows, features), had not been recorded."""
        return replace(self, values=self.values * ~hidden, mask=self.mask & ~hidden)

    def _neighbours(self) -> Iterator[tuple[slice, slice]]:
        """The rows of each step after the first, and the same people's rows one step earlier."""
        start = 0
        for previous, size in zip(self.sizes, self.sizes[1:], strict=False):
            yield slice(start, start + size), slice(start + previous, start + previous + size)
            start += previous


class Records:
    """``entries`` has person, step, feature and value, in order of person."""

    def __init__(self, people: pd.DataFrame, features: pd.DataFrame, entries: pd.DataFrame) -> None:
        self.people, self.features, self.entries = people, features, entries
        self.is_case, self.steps = people["is_case"].to_numpy(), people["steps"].to_numpy()
        person, self._step, self._feature, self._value = (
            entries[name].to_numpy() for name in ("person", "step", "feature", "value")
        )
        self._starts = np.searchsorted(person, np.arange(len(people) + 1))
        # An unrecorded code counts as absent. Labs are centred, and demographics never missing.
        known = people["fold"].to_numpy() < FOLDS
        totals = np.bincount(self._feature, self._value * known[person], len(features))
        rates = (totals / self.steps[known].sum()).astype(np.float32)
        self.usual = rates * ~self.of("Labs", "Demographics")
        self._demographics = int(self.of("Demographics").sum())

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        names = ("people", "features", "records")
        return cls(*(pd.read_parquet(Path(folder, f"{name}.parquet")) for name in names))

    def of(self, *modalities: str) -> np.ndarray:
        return self.features["modality"].isin(modalities).to_numpy()

    def split(self, fold: int) -> tuple[np.ndarray, np.ndarray]:
        """The people who train the model of ``fold``, and those who validate it."""
        folds = self.people["fold"].to_numpy()
        return np.flatnonzero((folds != fold) & (folds < FOLDS)), np.flatnonzero(folds == fold)

    @property
    def held_out(self) -> np.ndarray:
        return np.flatnonzero(self.people["fold"] == FOLDS)

    def presence(self) -> pd.DataFrame:
        """By step and arm: the people who are followed, and those with each feature."""
        keys, person = ["is_case", "step", "feature"], self.entries["person"]
        counts = self.entries.assign(is_case=self.is_case[person]).groupby(keys).size()
        rows = counts.reset_index(name="people")
        followed = [
            (self.steps[self.is_case == arm, None] > np.arange(STEPS)).sum(0) for arm in (0, 1)
        ]
        return rows.assign(followed=np.array(followed)[rows["is_case"].astype(int), rows["step"]])

    def batch(self, people: np.ndarray) -> Batch:
        people = people[np.argsort(-self.steps[people], kind="stable")]
        sizes = (self.steps[people] > np.arange(self.steps[people[0]])[:, None]).sum(1)
        starts, counts = self._starts[people], self._starts[people + 1] - self._starts[people]
        entries = np.arange(counts.sum()) + np.repeat(starts - counts.cumsum() + counts, counts)
        rows = (sizes.cumsum() - sizes)[self._step[entries]] + np.arange(len(people)).repeat(counts)
        values = np.zeros((sizes.sum(), len(self.features)), np.float32)
        mask, cells = np.zeros(values.shape, bool), (rows, self._feature[entries])
        values[cells], mask[cells] = self._value[entries], True
        return Batch(people, sizes.tolist(), values, mask, self.usual, self._demographics)

    def batches(self, people: np.ndarray, size: int = PEOPLE_AT_ONCE) -> Iterator[Batch]:
        return (self.batch(people[start : start + size]) for start in range(0, len(people), size))

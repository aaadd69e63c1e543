"""Visits as flat arrays, and the questions that a forecaster is asked or trained on."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.random import Generator

MOST_TARGETS = 16  # on average for one training history, so that long records cost linear time


def spans(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Several ranges end to end: which range each element is from, and its value."""
    which = np.repeat(np.arange(len(lengths)), lengths)
    return which, np.arange(len(which)) + (starts + lengths - lengths.cumsum())[which]


@dataclass(frozen=True)
class Histories:
    """A row a visit, in order of history and time. No history is empty."""

    owner: np.ndarray  # numbered from zero
    times: np.ndarray
    values: np.ndarray  # (visits, columns), the outcome first; NaN where missing

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.bincount(self.owner)

    @cached_property
    def starts(self) -> np.ndarray:
        return self.lengths.cumsum() - self.lengths

    def __len__(self) -> int:
        return len(self.lengths)

    def followed(self) -> np.ndarray:
        """The histories with the outcome at two visits or more."""
        return np.flatnonzero(np.bincount(self.owner, ~np.isnan(self.values[:, 0])) > 1)

    def take(self, chosen: np.ndarray) -> "Histories":
        owner, rows = spans(self.starts[chosen], self.lengths[chosen])
        return Histories(owner, self.times[rows], self.values[rows])

    def repeated(self, visits: int, rng: Generator) -> tuple["Histories", np.ndarray]:
        """Shuffled copies with at least so many ``visits`` in all, and whose each copy is."""
        whose = rng.permutation(len(self) * -(-visits // len(self.times))) % len(self)
        return self.take(whose), whose

    def mirrored(self) -> "Histories":
        """With time reversed. The histories, and the rows, are in the opposite order."""
        return Histories(len(self) - 1 - self.owner[::-1], -self.times[::-1], self.values[::-1])


@dataclass(frozen=True)
class Questions:
    """Each asks for the outcome at a time, given one history. They are in order of history."""

    histories: Histories
    owner: np.ndarray
    times: np.ndarray
    answers: np.ndarray  # (questions, columns): what the visit showed; no columns if unknown

    def __len__(self) -> int:
        return len(self.owner)

    def where(self, chosen: np.ndarray | slice) -> "Questions":
        needed, owner = np.unique(self.owner[chosen], return_inverse=True)
        histories = self.histories.take(needed)
        return Questions(histories, owner, self.times[chosen], self.answers[chosen])

    def blocks(self, pairs: int = 30_000) -> list["Questions"]:
        """In order, and each with about so many pairs of a question and a visit."""
        work = self.histories.lengths[self.owner].cumsum() // pairs
        edges = [0, *np.flatnonzero(np.diff(work)) + 1, len(self)]
        return [self.where(slice(*ends)) for ends in pairwise(edges)]

    def neighbours(self, usable: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The ``usable`` row at or before each question's time, and the one after; or -1."""
        seen = self.histories
        rows = np.arange(len(seen.times)) if usable is None else np.flatnonzero(usable)
        # Complex numbers sort by their real part and then by the other.
        keys = seen.owner[rows] + 1j * seen.times[rows]
        after = np.searchsorted(keys, self.owner + 1j * self.times, "right")
        found = np.append(rows, -1)[[after - 1, after]]
        before, after = np.where(seen.owner[found] == self.owner, found, -1)
        return before, after

    def carried(self) -> np.ndarray:
        """The row of the latest outcome, or of the first for a time before any; or -1."""
        before, after = self.neighbours(~np.isnan(self.histories.values[:, 0]))
        return np.where(before < 0, after, before)

    def horizons(self) -> np.ndarray:
        """The time from the nearest visit of the history, negative going backward."""
        rows = np.stack(self.neighbours())
        gaps = np.where(rows < 0, np.inf, self.times - self.histories.times[rows])
        return np.where(gaps[0] <= np.abs(gaps[1]), gaps[0], gaps[1])


def split(people: Histories, shown: np.ndarray, asked: np.ndarray) -> tuple[Questions, np.ndarray]:
    """Questions about the ``asked`` visits given the ``shown`` ones, and whose each question is."""
    asked = asked & ~np.isnan(people.values[:, 0])
    usable = (np.bincount(people.owner, shown) > 0) & (np.bincount(people.owner, asked) > 0)
    shown, asked = shown & usable[people.owner], asked & usable[people.owner]
    owner = (usable.cumsum() - 1)[people.owner]
    histories = Histories(owner[shown], people.times[shown], people.values[shown])
    questions = Questions(histories, owner[asked], people.times[asked], people.values[asked])
    return questions, people.owner[asked]


def random_questions(
    people: Histories, visits: int, rng: Generator, only_forward: bool = False
) -> tuple[Questions, np.ndarray]:
    """Shows some of a person's visits and asks for the others, until about ``visits`` are used.

    What is shown is the first few, or else a run of visits or a scattered set. How many does not
    depend on the person, since a short history would otherwise hint at an early dropout.
    """
    copies, whose = people.repeated(visits, rng)
    owner, lengths = copies.owner, copies.lengths
    position = np.arange(len(owner)) - copies.starts[owner]
    typical = max(np.quantile(people.lengths, 0.9) / 2, 2)
    size = rng.geometric(1 / np.where(rng.random(len(whose)) < 0.5, 2, typical))

    shares = (1, 0, 0) if only_forward else (0.3, 0.45, 0.25)
    is_first, _, is_scattered = rng.multinomial(1, shares, len(whose)).T > 0
    centre = np.where(is_first, 0, rng.random(len(whose)) * lengths - 0.5)
    keys = np.where(is_scattered[owner], rng.random(len(owner)), np.abs(position - centre[owner]))
    shown = np.empty(len(owner), bool)
    shown[np.lexsort([keys, owner])] = position < size[owner]
    asked = ~shown & (rng.random(len(owner)) < MOST_TARGETS / lengths[owner])
    questions, copy = split(copies, shown, asked)
    return questions, whose[copy]


def lost_columns(histories: int, sources: np.ndarray, rng: Generator) -> np.ndarray:
    """(histories, columns): whole measures to hide in some, as a new patient may lack them.

    ``sources`` numbers the measure that each column comes from.
    """
    chance = rng.random((histories, 1)) * (rng.random((histories, 1)) < 0.3)
    weights = np.where(np.arange(sources.max() + 1) == 0, 0.3, 1.2)  # The outcome is mostly there.
    return (rng.random((histories, len(weights))) < chance * weights)[:, sources]


def with_gaps(questions: Questions, sources: np.ndarray, rng: Generator) -> Questions:
    seen = questions.histories
    values = np.where(lost_columns(len(seen), sources, rng)[seen.owner], np.nan, seen.values)
    return replace(questions, histories=replace(seen, values=values))

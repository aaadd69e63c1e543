"""Cohorts as tidy visits: one row a visit, one column a measure."""

from adprog.cohort.files import source_files
from adprog.cohort.read import Cohort, read_visits

__all__ = ["Cohort", "read_visits", "source_files"]

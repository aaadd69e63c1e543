"""Synthetic health records, written as OMOP 5.4 tables."""

from adprog.ehr.simulator.export import write_omop

__all__ = ["write_omop"]

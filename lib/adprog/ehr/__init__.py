"""Dementia risk from health records (Ruan et al. 2025): OMOP, a matched cohort, and models."""

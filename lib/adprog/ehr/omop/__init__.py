"""From an OMOP database to a matched cohort and its sparse records, in DuckDB."""

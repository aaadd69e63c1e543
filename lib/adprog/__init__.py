"""A replication workbook for models of Alzheimer's disease progression."""

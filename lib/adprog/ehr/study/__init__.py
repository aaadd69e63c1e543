"""The analyses of Ruan et al. 2025, on the held-out people."""

"""The analyses of Gelir et al. 2025, on tidy visits."""

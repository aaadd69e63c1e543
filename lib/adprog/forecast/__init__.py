"""From tidy visits to stored predictions."""

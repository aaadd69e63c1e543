"""What may be said of a few people."""

import re

FEWEST = 5  # No figure is given for fewer people: it would say little, and could identify them.


def without_small_counts(note: str) -> str:
    """For a reader's note, in which a count follows a colon."""
    return re.sub(rf"(?<=: )[1-{FEWEST - 1}](?=\.| |$)", f"<{FEWEST}", note)

"""What a reader says of its work. A note is text, and these kinds are not for every audience."""


class Lack(str):
    """Of a file or a column that the cohort does not have."""


class Total(str):
    """Of the cohort's size."""


class Advice(str):
    """Of another way to read the files."""


def note_count(notes: list[str], what: str, count: int) -> None:
    if count:
        notes.append(f"{what}: {count:,}.")

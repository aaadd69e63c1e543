"""Words for a reader, from the names that files and formulas use."""

import re

from adprog.report.style import NAMES

ACRONYMS = ("apoe4", "bmi", "dxchange", "faq", "icv", "mae", "mci", "ravlt", "rmse")
WORDS = {name: words for name, words in NAMES.items() if words.isupper()}
WORDS |= {name: name.upper() for name in ACRONYMS} | {"icd9": "ICD-9", "icd10": "ICD-10"}
PHRASES = {
    r"\bn_patients\b": "people",
    r"\bentry_(\w+)": r"\1 at entry",
    r"\byears:(?=\w)": "years × ",
    r"\[T\.(.+?)\]": r": \1",
    r"\^2\b": "²",
    r"\^3\b": "³",
    r"(?<=\d);(?=\d)": ", ",
    "_": " ",
}


def plain(name: str) -> str:
    """``entry_ravlt_learning`` is "RAVLT learning at entry". The CSV files keep the former."""
    for pattern, words in PHRASES.items():
        name = re.sub(pattern, words, name)
    return re.sub(r"\w+", lambda word: WORDS.get(word[0], word[0]), name)

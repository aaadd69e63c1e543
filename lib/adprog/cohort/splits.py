"""Cross-validation by person."""

import numpy as np

FOLDS = 5
TRAINING_SHARE = 0.7


def split_roles(people: int, seed: int) -> np.ndarray:
    """Each person's role in each fold: (folds, people) of "train", "validation" or "test".

    Everybody is tested once. Every fold trains on the same number of people, so that folds can
    share a stack of models; validation takes the rest, about a tenth.
    """
    rng = np.random.default_rng(seed)
    roles = np.full((FOLDS, people), "validation")
    for fold, tested in enumerate(np.array_split(rng.permutation(people), FOLDS)):
        others = rng.permutation(np.setdiff1d(np.arange(people), tested))
        roles[fold, tested] = "test"
        roles[fold, others[: int(TRAINING_SHARE * people)]] = "train"
    return roles

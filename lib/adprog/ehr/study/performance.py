"""Every measure of performance, from one table of held-out predictions."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit

from adprog.ehr.records import STEP_YEARS, Records
from adprog.ehr.study.replicates import LOGITS, Replicates, stacked
from adprog.report.ranking import Ranking

METRICS = (Ranking.auroc, Ranking.average_precision, Ranking.f_score, Ranking.flag_rate)
THRESHOLDS = {"none": -1, "5%": 0.05, "10%": 0.1, "15%": 0.15}
RICHEST = "richest third"
BANDS = {"under 2": (0, 2), "2 to 5": (2, 5), "5 or more": (5, np.inf)}  # years


def labelled(predictions: pd.DataFrame, records: Records) -> pd.DataFrame:
    """With each row's person, the steps that they have ``left``, and their availability so far."""
    clinical, parts = ~records.of("Demographics"), []
    for batch in records.batches(records.held_out):
        so_far = batch.counts[:, clinical].mean(1) / (batch.step + 1)
        parts.append({"person": batch.people[batch.place], "step": batch.step, "so_far": so_far})
    rows = predictions.merge(pd.concat(map(pd.DataFrame, parts)), on=["person", "step"])
    rows = rows.join(records.people[["is_case", "matched_set", "steps", "availability"]], "person")
    return rows.assign(left=rows["steps"] - 1 - rows["step"])


def by_step(rows: pd.DataFrame, replicates: Replicates) -> pd.DataFrame:
    """The paper's five metrics, with both readings of the fifth."""
    cells = {}
    for key, at_risk in rows.groupby(["model", "step"]):
        if cell := replicates.rank(at_risk, *METRICS):
            cells[key] = cell | _next_half_year(at_risk, replicates)
    return stacked(cells, "model", "step")


def _next_half_year(rows: pd.DataFrame, replicates: Replicates) -> dict[str, np.ndarray]:
    """Of those about to be diagnosed, the share above median risk; and the reverse."""
    weights, risks = replicates.weights(rows["person"].to_numpy()), rows[LOGITS]
    soon = (rows["is_case"] & (rows["left"] == 0)).to_numpy()
    # Somebody at the median counts by half, or a model with many ties would flag nobody.
    high = (np.sign(risks - risks.median()).to_numpy().T + 1) / 2
    totals = {"soon": [soon] * len(high), "high": high, "soon_and_high": high * soon}
    return {k: replicates.over_folds(each @ weights for each in v) for k, v in totals.items()}


def by_lead(rows: pd.DataFrame, replicates: Replicates) -> pd.DataFrame:
    """AUROC by years of history and years left to index, which follow-up alone confounds."""
    history, lead = STEP_YEARS * rows["step"], STEP_YEARS * rows["left"]
    cells = {
        (past, left): replicates.rank(
            rows[history.between(*BANDS[past], "left") & lead.between(*BANDS[left], "left")],
            Ranking.auroc,
        )
        for past, left in product(BANDS, BANDS)
    }
    return stacked(cells, "history", "lead")


def by_availability(rows: pd.DataFrame, replicates: Replicates) -> pd.DataFrame:
    """Among well-recorded cases with all their controls, or everybody well recorded so far.

    Beside the model's, a score that is only how much has been recorded so far is tried too.
    """
    scores = {"model": rows, "density": rows.assign(**dict.fromkeys(LOGITS, rows["so_far"]))}
    cells = {}
    for (score, scored), labels in product(scores.items(), ("true", "sham")):
        everybody = scored if labels == "true" else _with_sham_cases(scored)
        cases = everybody[everybody["is_case"]].drop_duplicates("person").set_index("matched_set")
        for step, at_risk in everybody.groupby("step"):
            filters = {
                "cases only": (
                    at_risk["matched_set"].map(cases["availability"]),
                    cases["availability"],
                ),
                "both arms": (at_risk["so_far"], at_risk["so_far"]),
            }
            for name, (share, among) in filters.items():
                for threshold, least in (THRESHOLDS | {RICHEST: among.quantile(2 / 3)}).items():
                    kept = at_risk[share > least]
                    cells[score, labels, name, threshold, step] = replicates.rank(
                        kept, *METRICS[:2]
                    )
    return stacked(cells, "score", "labels", "filter", "threshold", "step")


def _with_sham_cases(rows: pd.DataFrame) -> pd.DataFrame:
    """Controls alone, of whom one in each set is called the case. No model can tell which."""
    controls = rows[~rows["is_case"]]
    people = controls.drop_duplicates("person").groupby("matched_set")
    return controls.assign(is_case=controls["person"].isin(people.sample(random_state=0)["person"]))


def calibration(
    rows: pd.DataFrame, replicates: Replicates, prevalences: dict[str, float]
) -> pd.DataFrame:
    """Predicted and observed risk by fifth of risk, as sampled and at each of ``prevalences``.

    Sampling controls multiplies everybody's odds by one factor, which is taken out of the logit.
    Controls are weighted back by the same factor.
    """
    sampled = replicates.people["is_case"].mean()
    logit = rows[LOGITS].mean(axis=1)
    fifths = pd.qcut(logit.rank(method="first"), 5, labels=False) + 1
    cells = {}
    for name, prevalence in {"as sampled": sampled, **prevalences}.items():
        factor = sampled / (1 - sampled) * (1 - prevalence) / prevalence
        for fifth, part in rows.groupby(fifths):
            person, is_case = part["person"].to_numpy(), part["is_case"].to_numpy()
            if replicates.enough(person, is_case):
                weights = replicates.weights(person) * np.where(is_case, 1, factor)[:, None]
                risks = {
                    "predicted": expit(logit[part.index] - np.log(factor)),
                    "observed": is_case,
                }
                means = {k: np.asarray(v) @ weights / weights.sum(0) for k, v in risks.items()}
                cells[name, fifth] = {"prevalence": prevalence, **means}
    return stacked(cells, "population", "fifth")

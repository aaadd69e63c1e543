"""People, their encounters, and what is recorded at each. Times are years of the calendar."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from adprog.ehr.simulator.catalogue import PARAMETERS, Catalogue

GROUPS, CARE = PARAMETERS["groups"], PARAMETERS["care"]


class Population:
    """With no ``signal``, nothing about a case before index differs from anybody else."""

    def __init__(self, size: int, catalogue: Catalogue, signal: float, rng: Generator) -> None:
        self.catalogue, self.signal, self.rng = catalogue, signal, rng
        self.people = self._demographics(size)
        self._choose_cases()
        self.encounters = self._encounters()

    def draw(self, shares: dict[int, float], size: int) -> np.ndarray:
        return self.rng.choice([*shares], size, p=[*shares.values()])

    def recorded_traits(self) -> pd.DataFrame:
        """Each encounter's diagnoses, drugs, procedures and impairments, by their ``trait``."""
        traits, person = self.catalogue.traits, self.encounters["person"].to_numpy()
        lead = self.people["onset"].to_numpy()[person] - self.encounters["time"].to_numpy()
        nearness = np.exp(-lead.clip(0) / CARE["prodrome_fades_years"])
        nearness *= self.signal * self.people["is_case"].to_numpy()[person]
        chances = self._has[person] * traits["recorded"].to_numpy(np.float32)
        early = np.flatnonzero(traits["prodrome"])
        chances[:, early] += nearness[:, None] * traits["prodrome"].to_numpy()[early]
        encounter, trait = np.nonzero(self.rng.random(chances.shape, np.float32) < chances)
        return self.encounters.iloc[encounter].assign(trait=trait)

    def measurements(self) -> pd.DataFrame:
        labs, stable = self.catalogue.labs, PARAMETERS["labs"]["stable_share"]
        ordered = labs.groupby("panel")["ordered"].first().to_numpy()
        panels = self.rng.random((len(self.encounters), len(ordered)), np.float32) < ordered
        encounter, lab = np.nonzero(panels[:, labs["panel"]])
        rows = self.encounters.iloc[encounter]
        z = self.rng.normal(stable**0.5 * self._levels[rows["person"], lab], (1 - stable) ** 0.5)
        values = labs["mean"].to_numpy()[lab] + labs["sd"].to_numpy()[lab] * z
        return rows.assign(lab=lab, value=values.clip(0))

    def dementia(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The person and time of each dementia diagnosis, and of each dementia drug."""
        given, people, rng = PARAMETERS["dementia"], self.people, self.rng
        cases = people[people["is_case"]]
        delay = rng.uniform(0, 0.8, len(cases))
        drug_first = rng.random(len(cases)) < given["drug_first"]
        first_drug = cases["onset"] + delay * ~drug_first
        refills = (first_drug + 0.25)[rng.random(len(cases)) > given["single_record"]]
        coded = people[~people["is_case"] & (rng.random(len(people)) < given["coded_only"])]
        diagnoses = [cases["onset"] + delay * drug_first, coded["entry"] / 2 + coded["exit"] / 2]
        diagnosed, treated = (
            pd.concat(times).rename_axis("person").reset_index(name="time")
            for times in (diagnoses, [first_drug, refills])
        )
        return diagnosed, treated

    def _demographics(self, size: int) -> pd.DataFrame:
        group, rng, age = np.arange(size) // GROUPS["size"], self.rng, GROUPS["age"]
        groups = group[-1] + 1
        earliest, latest = GROUPS["index_years"]
        onset = rng.uniform(earliest, latest, groups)
        born = onset - rng.normal(age["mean"], age["sd"], groups).clip(*age["range"])
        spread = rng.uniform(-1, 1, size) * GROUPS["birth_spread_days"] / 365.25
        people = pd.DataFrame({"group": group, "onset": onset[group], "born": born[group] + spread})
        for name in ("gender", "race", "ethnicity"):
            people[name] = self.draw(GROUPS[name], groups)[group]
        return people

    def _choose_cases(self) -> None:
        traits, labs, rng = self.catalogue.traits, self.catalogue.labs, self.rng
        size, confounder = len(self.people), PARAMETERS["confounder"]
        frail = rng.random(size) < confounder["prevalence"]
        confounded = frail[:, None] & (traits["key"] == confounder["drug"]).to_numpy()
        prevalence = np.where(confounded, confounder["use_when_frail"], traits["prevalence"])
        self._has = rng.random(prevalence.shape) < prevalence
        self._levels = rng.standard_normal((size, len(labs)))
        log_odds = self._has @ np.log(traits["odds_ratio"].to_numpy())
        log_odds += self._levels @ np.log(labs["odds_ratio"].to_numpy())
        log_odds += frail * np.log(confounder["odds_ratio"])
        # The highest after Gumbel noise is a draw in proportion to the odds.
        score = pd.Series(self.signal * log_odds + rng.gumbel(size=size))
        self.people["is_case"] = score == score.groupby(self.people["group"]).transform("max")

    def _encounters(self) -> pd.DataFrame:
        people, rng, size = self.people, self.rng, len(self.people)
        entry = CARE["latest_entry"] - rng.exponential(CARE["mean_years_earlier"], size)
        leaves = ~people["is_case"].to_numpy() * self.signal * CARE["leaving_a_year"]
        stay = rng.exponential(size=size) / np.maximum(leaves, 1e-9)
        people["entry"], people["exit"] = entry, np.minimum(entry + stay, CARE["end"])
        usual = CARE["encounters_a_year"]
        rate = rng.lognormal(np.log(usual["median"]), usual["log_sd"], size)

        routine = np.arange(size).repeat(rng.poisson(rate * (people["exit"] - entry)))
        times = rng.uniform(entry[routine], people["exit"].to_numpy()[routine])
        added = self.signal * CARE["extra_at_index"] * CARE["extra_fades_years"]
        extra = np.arange(size).repeat(rng.poisson(rate * added * people["is_case"]))
        leads = rng.exponential(CARE["extra_fades_years"], len(extra))
        rows = pd.DataFrame(
            {
                "person": np.r_[routine, extra],
                "time": np.r_[times, people["onset"].to_numpy()[extra] - leads],
            }
        )
        rows = rows[rows["time"] >= entry[rows["person"]]]
        return rows.sort_values(["person", "time"], ignore_index=True)

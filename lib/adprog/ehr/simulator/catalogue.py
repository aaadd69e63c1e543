"""Everything that can be recorded, with its planted effect and its place in a small vocabulary."""

from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
import yaml

from adprog.ehr.omop.codes import ccs_of_icd10
from adprog.ehr.omop.definitions import DEFINITIONS

PARAMETERS = yaml.safe_load((files(__package__) / "parameters.yaml").read_text(encoding="utf-8"))
FIRST_LOCAL_ID = 2_000_000_001  # OMOP leaves these to a site's own concepts.
CODES_A_GROUP = 4


class Catalogue:
    """``traits`` and ``labs`` have a row for each thing, and ``codes`` one for each ICD pair."""

    def __init__(self) -> None:
        self.concepts: dict[int, tuple[str, str, str, str]] = {}
        self.ancestors: list[tuple[int, int]] = []
        self._local: dict[tuple[str, str, str, str], int] = {}
        for listed in DEFINITIONS["diagnoses"].values():
            for concept, name in listed["concepts"].items():
                self.concepts[concept] = (name, "Condition", "SNOMED", str(concept))
        self.dementia_codes = pd.DataFrame(
            [self._code(*each) for each in PARAMETERS["dementia"]["codes"]]
        )
        self.dementia_drugs = self._dementia_drugs()

        traits = pd.DataFrame([*self._diagnoses(), *self._others()])
        self.traits = traits.fillna({"odds_ratio": 1, "prodrome": 0, "concept": 0})
        codes = self.traits.pop("codes").dropna().explode()
        self.codes = pd.DataFrame(codes.tolist()).assign(trait=codes.index)
        self.labs = self._labs()
        self.pounds = self.local("lb", "Unit")

    def local(self, name: str, domain: str, vocabulary: str = "Simulated", code: str = "") -> int:
        concept = (name, domain, vocabulary, code or name[:50])
        number = self._local.setdefault(concept, FIRST_LOCAL_ID + len(self._local))
        self.concepts[number] = concept
        return number

    def truth(self, signal: float) -> pd.DataFrame:
        """The planted part of each feature, by the modality and key that the reader gives it."""
        labs = self.labs.assign(modality="Labs", key="concept " + self.labs["concept"].astype(str))
        rows = pd.concat([self.traits, labs.assign(prodrome=0)])
        rows = rows.groupby(["modality", "key"]).agg({"odds_ratio": "prod", "prodrome": "sum"})
        roles = {
            "risk factor": rows["odds_ratio"] != 1,
            "prodrome": rows["prodrome"] > 0,
            "confounded": rows.index.get_level_values("key") == PARAMETERS["confounder"]["drug"],
        }
        rows["role"] = np.select([*roles.values()], [*roles], "none") if signal else "none"
        planted = {
            "odds_ratio": rows["odds_ratio"] ** signal,
            "prodrome": rows["prodrome"] * signal,
        }
        return rows.assign(**planted).reset_index()

    def _code(self, icd10: str, icd9: str, concept: int) -> dict[str, Any]:
        return {
            "concept": concept,
            "icd10": icd10,
            "icd9": icd9,
            "icd10_concept": self.local(icd10, "Condition", "ICD10CM", icd10),
            "icd9_concept": self.local(icd9, "Condition", "ICD9CM", icd9),
        }

    def _product(self, *ingredients: tuple[int, str]) -> int:
        names = " / ".join(name for _, name in ingredients)
        product = self.local(f"{names} Oral Tablet", "Drug")
        self.ancestors += [(concept, product) for concept, _ in ingredients]
        return product

    def _dementia_drugs(self) -> list[int]:
        ingredients = [*DEFINITIONS["dementia_drugs"]["concepts"].items()]
        self.concepts |= {concept: (name, "Drug", "RxNorm", name) for concept, name in ingredients}
        return [*map(self._product, ingredients), self._product(*ingredients[:2])]

    def _diagnoses(self) -> list[dict[str, Any]]:
        given, pairs = PARAMETERS["diagnoses"], ccs_of_icd10()
        names = dict(zip(pairs["ccs"], pairs["name"], strict=True))
        # Only codes that lead to one group, and that say nothing of cognition.
        pairs = pairs[pairs.groupby("icd10")["ccs"].transform("nunique") == 1]
        pairs = pairs[~pairs["icd9"].str.startswith("331") & ~pairs["icd10"].str.match("F0|G3[01]")]
        pairs = pairs.drop_duplicates("icd9").groupby("ccs").head(CODES_A_GROUP).groupby("ccs")

        most, least = given["common_prevalence"]
        common = np.geomspace(most, least, len(given["common"]))
        prevalences = dict.fromkeys(pairs.groups, given["rare_prevalence"])
        prevalences |= dict(zip(given["common"], common, strict=True))
        skipped = {group for low, high in given["never"] for group in range(low, high + 1)}
        skipped |= {each["ccs"] for each in given["named"]}
        rest = [{"ccs": k, "prevalence": v} for k, v in prevalences.items() if k not in skipped]
        traits = []
        for each in [*given["named"], *rest]:
            concept = each.get("concept") or self.local(names[each["ccs"]], "Condition")
            codes = each.get("codes") or [
                (_dotted(icd10, 3), _dotted(icd9, 3 + icd9.startswith("E")))
                for icd10, icd9 in pairs.get_group(each["ccs"])[["icd10", "icd9"]].to_numpy()
            ]
            coded = [self._code(icd10, icd9, concept) for icd10, icd9 in codes]
            where = {"modality": "Diagnoses", "key": f"CCS {each['ccs']}", "codes": coded}
            traits.append(given["usual"] | each | where)
        return traits

    def _others(self) -> list[dict[str, Any]]:
        concepts = {
            "drugs": lambda term: self._product((self.local(term, "Drug"), term)),
            "procedures": lambda term: self.local(term.capitalize(), "Procedure"),
            "function": lambda term: self.local(f"Difficulty {term}", "Observation"),
        }
        return [
            PARAMETERS[kind]["usual"]
            | PARAMETERS[kind].get("named", {}).get(key, {})
            | {"modality": kind.capitalize(), "key": key, "concept": concept(terms[0])}
            for kind, concept in concepts.items()
            for key, terms in DEFINITIONS[kind].items()
        ]

    def _labs(self) -> pd.DataFrame:
        given = PARAMETERS["labs"]
        rare = [
            {"ordered": given["rare"]["ordered"], "tests": {f"Rare test {i + 1}": [10, 2, "U/L"]}}
            for i in range(given["rare"]["kinds"])
        ]
        rows = [
            (name, number, panel["ordered"], mean, sd, self.local(name, "Measurement"), unit)
            for number, panel in enumerate([*given["panels"], *rare])
            for name, (mean, sd, unit) in panel["tests"].items()
        ]
        labs = pd.DataFrame(rows, columns="name panel ordered mean sd concept unit".split())  # noqa: SIM905
        labs["unit"] = [self.local(unit, "Unit") for unit in labs["unit"]]
        return labs.assign(odds_ratio=labs["name"].map(given["odds_ratios"]).fillna(1))


def _dotted(code: str, stem: int) -> str:
    return f"{code[:stem]}.{code[stem:]}".rstrip(".")

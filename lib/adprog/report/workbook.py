"""One paper's part of a run: its data, and where its exhibits and verdicts go."""

import json
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from adprog.report.blocks import Block, Picture
from adprog.report.metrics import Estimate
from adprog.report.names import anchor, data_label, exhibit_file
from adprog.report.style import NAMES, WIDTH, use_style
from adprog.report.verdicts import Criterion, Reversed, verdict

Shows = Literal["groups", "individuals", "no data"]
PROTOCOLS = ("published", "corrected")
Evidence = Callable[[str, str], Mapping[str, Estimate | Reversed]]  # from protocol and outcome


class Workbook:
    """Reads stored results from ``data`` and the papers' numbers from ``replication``."""

    def __init__(self, paper: str, data: str, out: str, replication: str) -> None:
        self.paper, self.data, self.out = paper, Path(data), Path(out)
        self.replication = Path(replication)
        self.about = json.loads((self.data / "about.json").read_text(encoding="utf-8"))
        self.synthetic: bool = self.about["synthetic"]
        self.outcomes: list[str] = self.about["outcomes"]
        self.paper_outcomes: list[str] = self.about["paper_outcomes"]
        use_style()

    def banner(self) -> Block:
        caveats = ["It tests the method, and cannot confirm the paper's findings."] * self.synthetic
        caveats += [self.lacking(self.paper_outcomes), *self.about["caveats"]]
        return Block(f"{data_label(self.about)}.", " ".join(filter(None, caveats)), style="banner")

    def stored(self, name: str) -> pd.DataFrame:
        return pd.read_parquet(self.data / f"{name}.parquet")

    def published(self, name: str) -> pd.DataFrame:
        path = self.replication / "published" / f"{name}.csv"
        return pd.read_csv(path, dtype={"input_visits": str})

    def printed(self, name: str) -> str:
        """What the paper's prose gives for a quantity: a value, an interval or a range."""
        if (key := f"{self.paper}_{name}") not in self._values.index:
            return ""
        value, low, high = self._values.loc[key, ["value", "low", "high"]]
        if pd.isna(value):
            return f"over {low:g}" if pd.isna(high) else f"{low:g} to {high:g}"
        return f"{value:.10g}" + f" [{low:g}, {high:g}]" * pd.notna(low)

    @cached_property
    def _values(self) -> pd.DataFrame:
        return self.published(f"{self.paper}_values").set_index("id")

    def lacking(self, needs: Sequence[str]) -> str:
        """A sentence that names those of ``needs`` which the cohort cannot supply, if any."""
        absent = ", ".join(name for name in needs if name not in self.about["columns"])
        return absent and f"The cohort lacks {absent}, or has too little of it."

    def table(
        self,
        name: str,
        caption: str,
        table: pd.DataFrame,
        shown: pd.DataFrame | None = None,
        needs: Sequence[str] = (),
        decimals: int = 2,
    ) -> Block:
        """Saves a tidy ``table``, and shows it or its layout for reading, ``shown``."""
        path = self._path(file := exhibit_file(self.paper, name))
        if table.empty or (
            set(PROTOCOLS) <= {*table} and table[[*PROTOCOLS]].isna().all(axis=None)
        ):
            reason = self.lacking(needs) or "The cohort has too few people with these visits."
            pd.DataFrame({"not_built": [reason]}).to_csv(path, index=False)
            return Block(f"{name} is not built.", reason, style="banner", anchor=anchor(name))
        table.to_csv(path, index=False, float_format="%.6g")
        text = f"{caption} {data_label(self.about)}. {self.lacking(needs)}"
        shown = table if shown is None else shown
        return Block(f"{name}.", text.strip(), shown, "exhibit", decimals, anchor(name), file)

    def figure(self, name: str, caption: str, figure: Figure, shows: Shows = "groups") -> Picture:
        """Saves ``figure`` over its caption. A plot of real individuals stays out of the report."""
        file = exhibit_file(self.paper, name)
        source = "No data is shown" if shows == "no data" else data_label(self.about)
        if shows == "individuals" and not self.synthetic:
            self._save(figure, f"{name}. {caption}", source, f"private/{file}")
            figure = _blank()
            caption = f"It shows individuals, so it is kept out of the report, in private/{file}."
        return self._save(figure, f"{name}. {caption}", source, file)

    def absent_figure(self, name: str, needs: Sequence[str]) -> Picture:
        return self.figure(name, f"Not built. {self.lacking(needs)}", _blank())

    def claim(
        self,
        number: int,
        evidence: Evidence,
        outcomes: Sequence[str] = (),
        needs: Sequence[str] = (),
        stand_in: str | None = None,
        note: str = "",
    ) -> Block:
        """Judges a listed claim under both protocols. The verdict is the corrected one's.

        It is about ``outcomes``, by default the paper's. If the cohort lacks the first of them,
        ``stand_in`` is tested in its place.
        """
        outcomes = outcomes or self.paper_outcomes
        accepted = [*outcomes] if outcomes[0] in self.outcomes else [*outcomes, stand_in]
        tested = [name for name in self.outcomes if name in accepted]
        name = f"{self.paper}_c{number:02}"
        claim = pd.read_csv(self.replication / "claims.csv", index_col="id").loc[name]
        criterion = Criterion(claim["kind"], claim["threshold"])
        table, saved = {}, {"id": name, "criterion": f"{claim['measure']}: {criterion}."}
        for protocol, suffix in zip(PROTOCOLS, ("_published", ""), strict=True):
            estimates = {
                f"{NAMES[outcome]}, {part}" if outcome in NAMES else part: estimate
                for outcome in tested
                for part, estimate in evidence(protocol, outcome).items()
            }
            tests = {part: criterion.test(estimate) for part, estimate in estimates.items()}
            found = [*tests.values()]
            if self.lacking(needs):  # A part that cannot be tested might have failed.
                found.append("inconclusive")
            saved[f"verdict{suffix}"] = verdict(found, self.synthetic, claim["synthetic_testable"])
            saved[f"evidence{suffix}"] = "; ".join(f"{k}: {v}" for k, v in estimates.items())
            table[protocol, "estimate"], table[protocol, "test"] = pd.Series(estimates), tests
        saved["note"] = self.lacking([*outcomes, *needs])
        if saved["evidence"] and self.lacking(outcomes):
            saved["note"] += f" Tested on {' and '.join(NAMES[name] for name in tested)}."
        saved["note"] = f"{saved['note']} {note}".strip()
        pd.DataFrame([saved]).to_csv(self._path(f"verdicts/{name}.csv"), index=False)
        text = (
            f"{saved['note']}\nUnder the published protocol: {saved['verdict_published']}.\n"
            f"The paper: {claim['published_figure']}.\nCriterion: {saved['criterion']}"
        )
        lead = f"Claim {number}, “{claim['claim']}”: {saved['verdict']}."
        style = f"verdict {saved['verdict'].split()[0]}"
        return Block(lead, text, pd.DataFrame(table), style, anchor=name)

    def _path(self, file: str) -> Path:
        (self.out / file).parent.mkdir(parents=True, exist_ok=True)
        return self.out / file

    def _save(self, figure: Figure, caption: str, source: str, file: str) -> Picture:
        # The caption is part of the image, so that a copy still says which data it shows.
        text, gap = f"{textwrap.fill(caption, 140)}\n{source}.", 0.08 / figure.get_figheight()
        figure.text(0.01, -gap, text, va="top", fontsize=9, color="#333333", linespacing=1.4)
        figure.savefig(self._path(file), bbox_inches="tight", metadata={"Software": None})
        plt.close(figure)
        return Picture(self.out, file, f"{caption} {source}.")


def _blank() -> Figure:
    """Room for a caption alone."""
    return plt.figure(figsize=(WIDTH, 0.1))

"""The Optuna search of section 2.3.2, inside one fold."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import optuna
import pandas as pd
from optuna.storages.journal import JournalFileBackend, JournalStorage
from optuna.trial import TrialState

from adprog.forecast.experiment import Experiment
from adprog.forecast.fits import prepare
from adprog.forecast.trainer import Schedule
from adprog.forecast.variants import CORRECTED, PUBLISHED, Hyperparameters

WIDTHS = ("encoder_hidden_dim", "latent_dim", "decoder_hidden_dim")
NARROWEST, WIDEST = 16, 256
COLUMNS = [*Hyperparameters.__annotations__, "score", "mae", "state"]
FINISHED = (TrialState.COMPLETE, TrialState.PRUNED)


@dataclass
class Search:
    """As published, trials are ranked by their own loss, which beta and lambda weight.

    Corrected, lambda is one and trials are ranked by CRPS, which neither weights.
    """

    experiment: Experiment
    protocol: Literal["published", "corrected"]
    fold: int
    schedule: Schedule
    device: str = "cpu"

    def run(self, start: Hyperparameters, trials: int, journal: Path) -> pd.DataFrame:
        """A row a trial, the first near ``start``. Trials already in ``journal`` are kept."""
        study = optuna.create_study(
            study_name=self.protocol,
            storage=JournalStorage(JournalFileBackend(str(journal))),
            pruner=optuna.pruners.MedianPruner(n_startup_trials=1, n_warmup_steps=2),
            load_if_exists=True,
        )
        for interrupted in study.get_trials(states=[TrialState.RUNNING]):
            study.tell(interrupted.number, state=TrialState.FAIL)
        for number in range(len(study.get_trials(states=FINISHED)), trials):
            if number == 0 and not study.get_trials(states=[TrialState.WAITING]):
                widths = {name: max(getattr(start, name), NARROWEST) for name in WIDTHS}
                study.enqueue_trial(asdict(start) | widths)
            # Seeded by trial, so that a resumed search goes on as an unbroken one would.
            seed = hash((self.experiment.seed, self.fold, number)) % 2**32
            study.sampler = optuna.samplers.TPESampler(seed=seed)
            study.optimize(self._objective, n_trials=1)

        rows = [
            {"lambda_": 1.0, **trial.params, **trial.user_attrs, "state": trial.state.name.lower()}
            for trial in study.get_trials(states=FINISHED)[:trials]
        ]
        table = pd.DataFrame(rows, columns=COLUMNS).rename_axis("trial").reset_index()
        chosen = table["trial"] == table.loc[table["state"] == "complete", "score"].idxmin()
        where = {"outcome": self.experiment.outcome, "protocol": self.protocol, "fold": self.fold}
        return table.assign(chosen=chosen, **where)

    def _objective(self, trial: optuna.Trial) -> float:
        published = self.protocol == "published"
        encoder, latent, decoder = (trial.suggest_int(name, NARROWEST, WIDEST) for name in WIDTHS)
        size = Hyperparameters(
            encoder,
            latent,
            decoder,
            learning_rate=trial.suggest_float("learning_rate", 1e-4, 0.1, log=True),
            beta=trial.suggest_float("beta", 0, 1),
            lambda_=trial.suggest_float("lambda_", 0, 1) if published else 1.0,
        )
        member = (PUBLISHED if published else CORRECTED, self.fold)
        least = math.inf
        for scores in prepare(self.experiment, size, [member], self.device).run(self.schedule):
            epoch = scores.iloc[0]
            score = float(epoch["loss" if published else "crps"])
            if not math.isfinite(score):
                raise optuna.TrialPruned
            if score < least:
                least = score
                trial.set_user_attr("score", score)
                trial.set_user_attr("mae", float(epoch["mae"]))
            trial.report(least, int(epoch["epoch"]))
            if trial.should_prune():
                raise optuna.TrialPruned
        return least

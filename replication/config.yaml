# Change any of these on the command line: snakemake --config scale=quick seed=1

# The build goes into results/<run>/. Unless set: "real" with your data, else "synthetic".
# run: mine
# One of `scales` below.
scale: default
# Seeds the synthetic data, the folds and every fit.
seed: 0
# Your data: an ADNI folder, a tidy CSV or any long CSV.
# With neither cohort nor omop, both are simulated.
# cohort: downloads/adni
# A YAML file that maps your table's columns to tidy visits (docs/your-data.md).
# columns: replication/columns/paquid.yaml
# Years between GNOVA's whole visits.
spacing: 1
# Your health records: a folder or zip of OMOP tables, or a .duckdb file (docs/health-records.md).
# omop: exports/omop
# Controls for each case, and the most days between their birth dates.
controls_per_case: 10
birth_window: 30
# Where PyTorch trains: cpu, cuda, cuda:1 or mps.
device: cpu

# patients: size of the synthetic cohort.
# epochs, patience: a fit ends at `epochs`, or after `patience` epochs without a better
#   validation error.
# main_factor: multiplies both for GNOVA's published and corrected models, and not for its variants.
# repeats: seeds for the full model and for each other pooling.
# trials, trial_epochs: size of each Optuna search.
# effort: multiplies the length of training of gnova_plus and its rivals.
# beyond_folds: how many of the five folds those are compared on.
# limit_patients: size of the simulated cohort that shows the limit of their accuracy.
# mixed_folds: folds in which the mixed models are cross-validated.
# controls: cohorts with a linear mean, and bootstrap samples, for the mixed models' controls.
# ehr_patients, ehr_epochs: size of the synthetic OMOP database, and the most epochs of a risk model.
# imputer_rounds: of the paper's tree imputer, for the logistic models. With none, the mean is used.
# draws: bootstrap samples of matched sets.
# fewest_cases: held-out cases without which a metric is not given.
scales:
  quick:
    {patients: 300, epochs: 4, patience: 4, main_factor: 1, repeats: 1, trials: 2, trial_epochs: 1,
     effort: 0.05, beyond_folds: 2, limit_patients: 1000, mixed_folds: 2, controls: 5,
     ehr_patients: 1500, ehr_epochs: 2, imputer_rounds: 0, draws: 40, fewest_cases: 5}
  default:
    {patients: 1727, epochs: 35, patience: 12, main_factor: 3, repeats: 3, trials: 6, trial_epochs: 6,
     effort: 1, beyond_folds: 5, limit_patients: 50000, mixed_folds: 20, controls: 60,
     ehr_patients: 11000, ehr_epochs: 20, imputer_rounds: 0, draws: 200, fewest_cases: 10}
  paper:
    {patients: 1727, epochs: 500, patience: 500, main_factor: 1, repeats: 3, trials: 100,
     trial_epochs: 500, effort: 1, beyond_folds: 5, limit_patients: 50000, mixed_folds: 20, controls: 1000,
     ehr_patients: 180000, ehr_epochs: 100, imputer_rounds: 20, draws: 1000, fewest_cases: 30}

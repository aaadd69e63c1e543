# The run whose results are frozen for nbval.
run: frozen
scale: quick
scales:
  quick: {patients: 250, epochs: 25, patience: 25, repeats: 2, trials: 2, trial_epochs: 2,
          mixed_folds: 2, controls: 6, ehr_patients: 3000, ehr_epochs: 8, draws: 12,
          effort: 0.3, beyond_folds: 1}

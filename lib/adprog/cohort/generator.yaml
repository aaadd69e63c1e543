# Every parameter of the synthetic ADNI-like cohort; docs/synthetic-cohort.md gives the model.
#
# Each value is marked with where it comes from:
#   [table]    read from Table 1 of the GNOVA paper
#   [fitted]   fitted to that paper's Tables 1 and 2 and to replication/published/adni_baseline.csv
#   [assumed]  our choice
#
# Severity is the latent state: MCI begins near 1 and dementia near 2. Time is in years.

# A list "by group" has one value for each of these baseline diagnoses, in this order.
groups:
  names: [CN, SMC, EMCI, LMCI, AD]
  diagnosis: [CN, CN, MCI, MCI, Dementia]
  people: [390, 96, 346, 580, 315]  # relative sizes: [table] by diagnosis, [assumed] within one

people:
  male_share: 0.566  # [table]
  hypertension_share: 0.489  # [table]
  age:  # at entry
    mean: [74.5, 72.2, 71.2, 74.0, 75.0]  # by group [assumed], averaging to [table]
    sd: 7.35  # [table] once cut to the range
    range: [54, 92]  # [assumed]
  education: {mean: 16.13, sd: 2.98, range: [6, 20]}  # [table] once cut to the [assumed] range
  bmi:
    floor: 10  # BMI is log-normal above this [assumed]
    median: 26.0  # [table]
    log_sd: 0.31  # [table]
    yearly_change: -0.13  # [table], roughly
    noise_sd: 0.5  # [assumed]
  apoe4:  # shares with 0, 1 and 2 copies, by group: ADNIMERGE2's enrolment counts, moved to [table]
    - [0.71, 0.265, 0.025]
    - [0.68, 0.30, 0.02]
    - [0.57, 0.36, 0.07]
    - [0.48, 0.385, 0.135]
    - [0.33, 0.465, 0.205]

# The planted effects: change in the log of a person's pace of decline per unit of the covariate
# at entry. All [assumed].
progression_effects:
  age: 0.025  # per year
  apoe4: 0.3  # per copy
  bmi: -0.015  # per kg/m2
  education: 0.0  # per year; education acts on the scores' level instead
  sex: 0.0  # male against female; sex acts on head size and ventricles instead
  hypertension: 0.0

severity:
  entry_mean: [0.362, 0.412, 1.18, 1.53, 2.48]  # by group [fitted]
  entry_sd: [0.228, 0.228, 0.256, 0.278, 0.33]  # by group [fitted]
  course_shares:  # stable, steady, abrupt, by group [fitted]
    - [0.73, 0.18, 0.09]
    - [0.73, 0.18, 0.09]
    - [0.85, 0.08, 0.07]
    - [0.28, 0.37, 0.35]
    - [0.12, 0.71, 0.17]
  steady_rate: [0.064, 0.064, 0.133, 0.311, 0.372]  # median yearly rise, by group [fitted]
  stable_rate: 0.0079  # also an abrupt course's rate before its onset [fitted]
  pace_log_sd: 0.523  # between people with the same covariates [fitted]
  abrupt:
    mean_onset: [7.0, 7.0, 5.0, 3.0, 1.5]  # of an exponential wait, by group [assumed]
    jump: 0.854  # on top of the steady rate, which starts at the onset [fitted]
    duration: 1.0  # of the jump [assumed]
  walk_sd: 0.099  # of a random walk, after one year [fitted]

# A clinician sees severity with noise, and is slower to withdraw a diagnosis than to give it.
diagnosis:
  noise_sd: 0.1  # [assumed]
  given_above: [1.14, 2.13]  # MCI, dementia [fitted]
  withdrawn_below: [0.675, 1.5]  # MCI [fitted], dementia [assumed]

# Curves below give one value at each of these severities, and are straight between them.
knots: [-1, 0, 0.5, 1, 1.5, 2, 3, 4, 6]

# A score reads severity through a person's own shift, and noise is then added in points.
#   curve      the score at each knot [fitted; for RAVLT, to assumed means]
#   shift_sd   a lasting shift [fitted]
#   lead       years of a person's decline that the score shows in advance, as memory fails first;
#              for ADAS13 [fitted] to the correlation of intercept and slope, 0.53, in ADNIMERGE2's
#              longitudinal article, and otherwise [assumed]
#   walk_sd    a random walk of the shift, after one year [assumed]
#   education  the shift per year of education [assumed]
#   noise_sd   at each knot [assumed], near these figures: CDR-SB test-retest ICC 0.83 in prodromal
#              AD (McDougall 2020); MMSE error SD 1.0 in the community (Feeney 2016) and 2.8 in AD
#              (Clark 1999); ADAS13 residual SD 3.37 (ADNIMERGE2's longitudinal article)
scores:
  cdrsb:
    range: [0, 18]
    steps_per_point: 2
    impossible: [16.5, 17.5]  # they would need a box score of 1.5 or 2.5
    curve: [0, 0, 0, 0.575, 1.67, 2.83, 5.95, 12.4, 17.5]
    noise_sd: [0.05, 0.08, 0.13, 0.3, 0.43, 0.6, 0.95, 1.2, 1.0]
    shift_sd: 0.175
    lead: 0.0
    walk_sd: 0.06
    education: 0.0
  mmse:
    range: [0, 30]
    steps_per_point: 1
    curve: [29.8, 29.5, 29.1, 28.9, 28.2, 25.6, 22.1, 15.1, 4]
    noise_sd: [0.9, 0.95, 1.0, 1.1, 1.3, 1.6, 2.1, 2.6, 2.6]
    shift_sd: 0.15
    lead: 0.4
    walk_sd: 0.08
    education: -0.03
  adas13:
    range: [0, 85]
    steps_per_point: 3
    curve: [3, 6, 9.43, 12.1, 13.9, 19.2, 28.1, 39.8, 70]
    noise_sd: [2.2, 2.4, 2.6, 2.8, 3.1, 3.4, 3.9, 4.4, 4.4]
    shift_sd: 0.4
    lead: 1.35
    walk_sd: 0.08
    education: -0.03
  faq:
    range: [0, 30]
    steps_per_point: 1
    curve: [0, 0, 0, 0.203, 1.25, 5.05, 15.1, 25, 30]
    noise_sd: [0.2, 0.3, 0.4, 0.9, 1.6, 2.4, 2.8, 2.4, 1.0]
    shift_sd: 0.561
    lead: 0.7
    walk_sd: 0.08
    education: 0.0
  ravlt_immediate:
    range: [0, 75]
    steps_per_point: 1
    curve: [58, 48.8, 44.4, 41.2, 35.5, 29.7, 23.8, 16, 3]
    noise_sd: [5, 5, 5, 4.8, 4.4, 4, 3.5, 3, 2]
    shift_sd: 0.825
    lead: 1.6
    walk_sd: 0.08
    education: -0.04
  ravlt_learning:
    range: [-15, 15]
    steps_per_point: 1
    curve: [7.5, 6.36, 5.91, 5.78, 4.46, 2.83, 1.54, 0.8, 0.1]
    noise_sd: [2, 2, 2, 2, 1.9, 1.7, 1.5, 1.3, 0.8]
    shift_sd: 0.403
    lead: 1.0
    walk_sd: 0.08
    education: -0.03

# Volumes are in mm3.
icv: {female_mean: 1430000, male_mean: 1610000, sd: 130000}  # [assumed]
ventricles:
  # At entry, for a person of average age and head size [fitted, to assumed means]
  median: [27000, 28600, 29900, 31300, 38000, 41100, 45100, 50000, 54000]
  log_sd: 0.407  # [fitted]
  log_per_year_of_age: 0.028  # [assumed]
  log_per_litre_of_icv: 1.3  # [assumed]
  log_male: 0.067  # beyond head size [fitted, to the male excess in the mixed-model paper]
  growth: [1000, 1150, 1220, 1340, 2140, 3440, 4080, 5500, 5500]  # a year [fitted, likewise]
  growth_log_sd: 0.35  # [assumed]
  growth_per_log_size: 0.6  # larger ventricles grow faster [assumed]
scan_noise: {ventricles: 0.025, icv: 0.008}  # relative SD [assumed]

visits:
  delay_days: {mean: 6, sd: 22, limit: 80}  # from the scheduled day [assumed]
  # Scheduled year: the chance that somebody still in the study comes, by group [fitted].
  # As in ADNI, month 18 is for late MCI, and people who enter with dementia stay two years.
  attendance:
    0: [1, 1, 1, 1, 1]
    0.5: [0.96, 0.96, 0.96, 0.96, 0.96]
    1: [1, 1, 1, 1, 1]
    1.5: [0.015, 0.015, 0.02, 0.571, 0.01]
    2: [0.933, 0.933, 0.851, 0.918, 0.732]
    2.5: [0.019, 0.019, 0.013, 0.014, 0.014]
    3: [0.635, 0.231, 0.929, 0.891, 0.046]
    3.5: [0.013, 0.013, 0.0047, 0.0084, 0]
    4: [0.813, 0.813, 0.829, 0.735, 0]
    4.5: [0.025, 0.025, 0.07, 0.016, 0]
    5: [0.528, 0.317, 0.747, 0.678, 0]
    5.5: [0.22, 0.22, 0.075, 0.116, 0]
    6: [0.813, 0.813, 0.59, 0.744, 0]
    6.5: [0.205, 0.205, 0.235, 0.108, 0]
    7: [0.614, 0.614, 0.72, 0.688, 0]
    7.5: [0.251, 0.251, 0.398, 0.103, 0]
    8: [0.619, 0.619, 0.64, 0.67, 0]
    8.5: [0.116, 0.116, 0.398, 0.058, 0]
    9: [0.437, 0.437, 0.614, 0.645, 0]
    9.5: [0.245, 0.245, 0.209, 0.043, 0]
    10: [0.599, 0.599, 0.597, 0.568, 0]

# The yearly hazard of leaving for good is
#   unrelated + illness * exp(per_severity * (severity - reference_severity)).
dropout:
  # In years 1 to 10 [fitted]
  unrelated: [0, 0.064, 0.105, 0.153, 0.318, 0.216, 0.111, 0.142, 0.151, 0.189]
  illness: 0.047  # [fitted]
  per_severity: 0.658  # 0 makes dropout ignore severity [fitted]
  reference_severity: 1.5  # [assumed]

missing:
  # The chance of an empty cell [assumed]. A baseline diagnosis is never empty, nor are CDR-SB and
  # MMSE at baseline and month 12.
  cells: {diagnosis: 0.01, bmi: 0.02, cdrsb: 0.01, mmse: 0.005, adas13: 0.015, faq: 0.01}
  ravlt: 0.01  # both of its scores [assumed]
  # The mixed-model paper has ventricles for 1,499 of 1,633 people and 6,421 of 8,489 visits.
  never_scanned: 0.08
  scan: 0.19

# What ADNI's tables hold and tidy visits do not. All [assumed].
export:
  enrolment: ["2005-09-01", "2013-12-31"]
  screening_days: 28  # before baseline
  height_cm: {Female: 162, Male: 176}
  height_sd: 7
  metric_share: 0.2  # of weights and heights; the rest are in pounds and inches

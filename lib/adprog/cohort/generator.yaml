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
    yearly_change: -0.13  # [fitted]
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
  entry_mean: [0.34, 0.39, 1.17, 1.6, 2.55]  # by group [fitted]
  entry_sd: [0.262, 0.262, 0.217, 0.27, 0.344]  # by group [fitted]
  course_shares:  # stable, steady, abrupt, by group [fitted]
    - [0.71, 0.19, 0.1]
    - [0.71, 0.19, 0.1]
    - [0.81, 0.1, 0.09]
    - [0.31, 0.38, 0.31]
    - [0.09, 0.72, 0.19]
  steady_rate: [0.067, 0.067, 0.161, 0.309, 0.355]  # median yearly rise, by group [fitted]
  stable_rate: 0.0069  # also an abrupt course's rate before its onset [fitted]
  pace_log_sd: 0.408  # between people with the same covariates [fitted]
  abrupt:
    mean_onset: [7.0, 7.0, 5.0, 3.0, 1.5]  # of an exponential wait, by group [assumed]
    jump: 0.9  # on top of the steady rate, which starts at the onset [assumed]
    duration: 1.0  # of the jump [assumed]
  walk_sd: 0.103  # of a random walk, after one year [fitted]

# A clinician sees severity with noise, and is slower to withdraw a diagnosis than to give it.
diagnosis:
  noise_sd: 0.1  # [assumed]
  given_above: [1.11, 2.16]  # MCI, dementia [fitted]
  withdrawn_below: [0.742, 1.5]  # MCI [fitted], dementia [assumed]

# Curves below give one value at each of these severities, and are straight between them.
knots: [-1, 0, 0.5, 1, 1.5, 2, 3, 4, 6]

# A score reads severity through a person's own shift: a lasting one (shift_sd), a random walk
# (walk_sd, after one year) and one per year of education (education). Noise is added in points.
# Curves and shift_sd are [fitted]; for RAVLT, to assumed means. walk_sd and education are
# [assumed]. noise_sd is [assumed], near these figures: CDR-SB test-retest ICC 0.83 in prodromal AD
# (McDougall 2020); MMSE error SD 1.0 in the community (Feeney 2016) and 2.8 in AD (Clark 1999);
# ADAS13 residual SD 3.37 (ADNIMERGE2's longitudinal article).
scores:
  cdrsb:
    range: [0, 18]
    steps_per_point: 2
    impossible: [16.5, 17.5]  # they would need a box score of 1.5 or 2.5
    curve: [0, 0, 0, 0.582, 1.6, 2.72, 5.59, 12.4, 17.5]
    noise_sd: [0.05, 0.08, 0.13, 0.3, 0.43, 0.6, 0.95, 1.2, 1.0]
    shift_sd: 0.157
    walk_sd: 0.06
    education: 0.0
  mmse:
    range: [0, 30]
    steps_per_point: 1
    curve: [29.8, 29.5, 29.2, 28.8, 28.2, 25.5, 21.4, 14.7, 4]
    noise_sd: [0.9, 0.95, 1.0, 1.1, 1.3, 1.6, 2.1, 2.6, 2.6]
    shift_sd: 0.213
    walk_sd: 0.08
    education: -0.03
  adas13:
    range: [0, 85]
    steps_per_point: 3
    curve: [3, 6.64, 9.22, 11.7, 15.5, 22.7, 35, 47.4, 74]
    noise_sd: [2.2, 2.4, 2.6, 2.8, 3.1, 3.4, 3.9, 4.4, 4.4]
    shift_sd: 0.493
    walk_sd: 0.08
    education: -0.03
  faq:
    range: [0, 30]
    steps_per_point: 1
    curve: [0, 0, 0, 0.255, 1.76, 6.66, 18.6, 25, 30]
    noise_sd: [0.2, 0.3, 0.4, 0.9, 1.6, 2.4, 2.8, 2.4, 1.0]
    shift_sd: 0.51
    walk_sd: 0.08
    education: 0.0
  ravlt_immediate:
    range: [0, 75]
    steps_per_point: 1
    curve: [58, 48.8, 44.1, 40.4, 33.7, 26.5, 18.6, 13, 3]
    noise_sd: [5, 5, 5, 4.8, 4.4, 4, 3.5, 3, 2]
    shift_sd: 0.715
    walk_sd: 0.08
    education: -0.04
  ravlt_learning:
    range: [-15, 15]
    steps_per_point: 1
    curve: [7.5, 6.43, 5.93, 5.6, 4.01, 2.35, 1.17, 0.8, 0.1]
    noise_sd: [2, 2, 2, 2, 1.9, 1.7, 1.5, 1.3, 0.8]
    shift_sd: 0.403
    walk_sd: 0.08
    education: -0.03

# Volumes are in mm3.
icv: {female_mean: 1430000, male_mean: 1610000, sd: 130000}  # [assumed]
ventricles:
  # At entry, for a person of average age and head size [fitted, to assumed means]
  median: [27000, 28400, 29700, 31500, 36900, 40500, 45300, 50000, 54000]
  log_sd: 0.41  # [fitted]
  log_per_year_of_age: 0.028  # [assumed]
  log_per_litre_of_icv: 1.3  # [assumed]
  log_male: 0.067  # beyond head size [fitted, to the male excess in the mixed-model paper]
  growth: [1000, 1150, 1230, 1390, 2100, 3260, 4200, 5500, 5500]  # a year [fitted, likewise]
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
    1.5: [0.012, 0.012, 0.02, 0.575, 0.01]
    2: [0.933, 0.933, 0.891, 0.891, 0.757]
    2.5: [0.02, 0.02, 0.013, 0.014, 0.014]
    3: [0.626, 0.228, 0.916, 0.916, 0.045]
    3.5: [0.013, 0.013, 0.0054, 0.0078, 0]
    4: [0.821, 0.821, 0.779, 0.779, 0]
    4.5: [0.026, 0.026, 0.067, 0.018, 0]
    5: [0.534, 0.321, 0.705, 0.705, 0]
    5.5: [0.21, 0.21, 0.095, 0.105, 0]
    6: [0.738, 0.738, 0.686, 0.686, 0]
    6.5: [0.2, 0.2, 0.243, 0.1, 0]
    7: [0.633, 0.633, 0.689, 0.689, 0]
    7.5: [0.252, 0.252, 0.409, 0.099, 0]
    8: [0.624, 0.624, 0.655, 0.655, 0]
    8.5: [0.123, 0.123, 0.395, 0.062, 0]
    9: [0.463, 0.463, 0.62, 0.62, 0]
    9.5: [0.248, 0.248, 0.206, 0.049, 0]
    10: [0.595, 0.595, 0.585, 0.585, 0]

# The yearly hazard of leaving for good is
#   unrelated + illness * exp(per_severity * (severity - reference_severity)).
dropout:
  unrelated: [0, 0.058, 0.098, 0.15, 0.306, 0.175, 0.139, 0.139, 0.153, 0.168]  # years 1-10 [fitted]
  illness: 0.055  # [fitted]
  per_severity: 0.58  # 0 makes dropout ignore severity [fitted]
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

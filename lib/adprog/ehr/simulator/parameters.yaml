# Every parameter of the simulated health records. Rates of recording follow the paper's few
# descriptive figures; effects are assumed sizes of known risk factors. None was fitted to a model's
# score. With no signal, everything marked [signal] is zero.

# The database is an extract: groups of people with one sex, race and ethnicity and nearly one
# birthday, so that a small one can be matched as tightly as the paper's six million. One person
# in each group gets dementia, with a chance in proportion to the product of their odds ratios.
groups:
  size: 12
  birth_spread_days: 14
  index_years: [2016, 2024]
  age: {mean: 77, sd: 9, range: [46, 104]}
  gender: {8532: 0.56, 8507: 0.44}
  race: {8527: 0.58, 8516: 0.2, 8515: 0.05, 0: 0.17}
  ethnicity: {38003564: 0.68, 38003563: 0.17, 0: 0.15}

care:
  latest_entry: 2018         # people enter before it, by an exponential number of years
  mean_years_earlier: 1.8
  end: 2025
  encounters_a_year: {median: 1.3, log_sd: 0.8}
  leaving_a_year: 0.03       # [signal] of those who never get dementia
  extra_at_index: 1.2        # [signal] cases' added encounters, as a share of their usual rate
  extra_fades_years: 3
  prodrome_fades_years: 2.5

dementia:
  codes:  # ICD-10, ICD-9 and the concept
    - [G30.9, "331.0", 378419]
    - [F03.90, "294.20", 4182210]
    - [F01.50, "290.40", 443605]
  drug_first: 0.2            # cases whose first drug comes before their first diagnosis
  single_record: 0.25
  coded_only: 0.05           # others, with a diagnosis and no drug: neither case nor control

# Frailty is never recorded. It raises the odds of dementia, and of taking a drug with no effect.
confounder: {prevalence: 0.2, odds_ratio: 3, drug: Proton pump inhibitors, use_when_frail: 0.7}

# A person has a trait with its `prevalence`, and it is then `recorded` at that share of encounters.
# odds_ratio  [signal] of dementia, for those with the trait
# prodrome    [signal] a case's added chance of the record at each encounter, at index
diagnoses:
  usual: {recorded: 0.25}
  # CCS groups from the commonest down, with prevalences that fall from the first to the second.
  common_prevalence: [0.4, 0.11]
  common: [256, 205, 204, 211, 203, 133, 58, 258, 200, 138, 106, 155, 48, 257, 101, 126, 134, 94,
           163, 102, 251, 252, 59, 52, 651, 86, 91, 159, 10, 117, 158, 93, 50, 127, 212, 206, 47,
           84, 88, 108, 96, 114, 55, 161, 128, 253, 244, 239, 232, 197, 4, 198, 245, 250, 146, 151,
           87, 89, 90, 99, 110, 121, 125, 122, 130, 140, 143, 162, 663, 255, 54, 51, 23, 105]
  rare_prevalence: 0.01      # every other group, except those of one sex or of infants
  never: [[24, 31], [46, 46], [164, 196], [218, 224]]
  named:
    - {ccs: 98, prevalence: 0.55, recorded: 0.4, odds_ratio: 1.3, codes: [[I10, "401.9"]]}
    - {ccs: 53, prevalence: 0.5, recorded: 0.35, odds_ratio: 1.2}
    - {ccs: 49, prevalence: 0.25, recorded: 0.35, odds_ratio: 1.5}
    - {ccs: 657, prevalence: 0.15, odds_ratio: 2}
    - {ccs: 109, prevalence: 0.07, odds_ratio: 2}
    - {ccs: 79, prevalence: 0.03, recorded: 0.5, odds_ratio: 4}
    - {ccs: 653, prevalence: 0.02, prodrome: 0.06, codes: [[F05, "293.0"], [F09, "294.9"]]}
    - {ccs: 259, prevalence: 0.3, prodrome: 0.12, codes: [[R41.3, "780.93"]]}
    - {ccs: 95, prevalence: 0.2, codes: [[G62.9, "356.9"]]}
    - {ccs: 95, prevalence: 0.04, prodrome: 0.08, codes: [[G31.84, "331.83"]], concept: 439795}

drugs:
  usual: {prevalence: 0.08, recorded: 0.4}
  days: {7: 0.15, 30: 0.4, 90: 0.35, 180: 0.1}
  named:
    Antipsychotics: {prevalence: 0.03, odds_ratio: 2.5}
    Anticonvulsants: {odds_ratio: 1.5}
    Antidepressants: {prevalence: 0.15, odds_ratio: 1.5}
    Anticholinergics: {odds_ratio: 1.4}

procedures:
  usual: {prevalence: 1, recorded: 0.01}
  hours: {median: 1.2, log_sd: 0.6}

function:
  usual: {prevalence: 0.03, recorded: 0.15}
  named:
    Managing medication: {prodrome: 0.03}
    Managing money: {prodrome: 0.02}
    Preparing food: {prodrome: 0.02}

labs:
  stable_share: 0.65         # of a test's variance, the part that belongs to the person
  odds_ratios: {Body mass index: 0.75, Hemoglobin: 0.8, Mean corpuscular volume: 1.2, Urea nitrogen: 1.2}  # [signal] per sd
  rare: {kinds: 100, ordered: 0.002}
  pounds_share: 0.15         # of body weights
  panels:  # the share of encounters at which each is ordered; then mean, sd and unit
    - ordered: 0.5
      tests:
        Systolic blood pressure: [133, 17, mmHg]
        Diastolic blood pressure: [76, 10, mmHg]
        Heart rate: [74, 12, /min]
        Respiratory rate: [16.5, 2, /min]
        Body temperature: [36.6, 0.35, Cel]
        Oxygen saturation: [96, 1.2, "%"]
        Body weight: [78, 16, kg]
        Body height: [167, 10, cm]
        Body mass index: [28, 5, kg/m2]
        Body surface area: [1.9, 0.22, m2]
    - ordered: 0.1
      tests:
        Hemoglobin: [13.3, 1.6, g/dL]
        Hematocrit: [40, 4.5, "%"]
        Erythrocytes: [4.5, 0.5, 10*6/uL]
        Leukocytes: [7, 1.8, 10*3/uL]
        Platelets: [240, 60, 10*3/uL]
        Mean corpuscular volume: [91, 5.5, fL]
        Mean corpuscular hemoglobin: [30, 2.2, pg]
        Mean corpuscular hemoglobin concentration: [33, 1.1, g/dL]
        Red cell distribution width: [13.8, 1.3, "%"]
        Mean platelet volume: [10, 1.1, fL]
        Neutrophil count: [4.3, 1.2, 10*3/uL]
        Lymphocyte count: [1.9, 0.5, 10*3/uL]
        Monocyte count: [0.55, 0.15, 10*3/uL]
        Eosinophil count: [0.18, 0.05, 10*3/uL]
        Basophil count: [0.04, 0.01, 10*3/uL]
        Neutrophil share: [61, 9, "%"]
        Lymphocyte share: [27, 7, "%"]
        Monocyte share: [8, 2, "%"]
        Eosinophil share: [2.6, 0.7, "%"]
        Basophil share: [0.6, 0.15, "%"]
    - ordered: 0.12
      tests:
        Sodium: [140, 2.8, mmol/L]
        Potassium: [4.3, 0.4, mmol/L]
        Chloride: [103, 3.2, mmol/L]
        Carbon dioxide: [26, 2.8, mmol/L]
        Anion gap: [10, 2.5, mmol/L]
        Glucose: [110, 25, mg/dL]
        Urea nitrogen: [19, 5, mg/dL]
        Creatinine: [1.05, 0.25, mg/dL]
        Glomerular filtration rate: [68, 17, mL/min]
        Calcium: [9.4, 0.45, mg/dL]
        Total protein: [7, 0.5, g/dL]
        Albumin: [4.1, 0.35, g/dL]
        Globulin: [2.8, 0.45, g/dL]
        Bilirubin: [0.6, 0.16, mg/dL]
        Alkaline phosphatase: [80, 22, U/L]
        Alanine aminotransferase: [22, 6, U/L]
        Aspartate aminotransferase: [23, 6, U/L]
    - ordered: 0.07
      tests:
        Cholesterol: [178, 40, mg/dL]
        HDL cholesterol: [55, 14, mg/dL]
        LDL cholesterol: [98, 28, mg/dL]
        Non-HDL cholesterol: [123, 34, mg/dL]
        Triglycerides: [125, 35, mg/dL]
    - ordered: 0.05
      tests:
        Hemoglobin A1c: [6.1, 0.9, "%"]
        Thyrotropin: [2.1, 0.6, m(IU)/L]
        Free thyroxine: [1.2, 0.22, ng/dL]
        Vitamin B12: [560, 150, pg/mL]
        Folate: [14, 4, ng/mL]
        Vitamin D: [36, 10, ng/mL]
    - ordered: 0.04
      tests:
        Magnesium: [2, 0.22, mg/dL]
        Phosphate: [3.5, 0.55, mg/dL]
        Urate: [5.6, 1.4, mg/dL]
        Ferritin: [130, 36, ng/mL]
        Urine pH: [6, 0.6, pH]
        Urine specific gravity: [1.016, 0.004, ratio]

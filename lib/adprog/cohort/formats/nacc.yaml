# NACC's investigator file. In a list, the first source that has a value counts.
# -4 is "not on this form". CDRGLOB is never read: global CDR is not CDR-SB.
NACC:
  patient_id: NACCID
  days: {column: NACCFDYS, missing: -4}
  date: [{parts: [VISITYR, VISITMO, VISITDAY], format: "%Y-%m-%d"}, VISITDATE]
  age: {column: NACCAGE, missing: [-4, 999]}
  sex:
    - {column: NACCSEX, values: &sexes {1: Male, 2: Female}, missing: &unknown [-4, 8, 9]}
    - {column: SEX, values: *sexes, missing: *unknown}
    - {column: BIRTHSEX, values: *sexes, missing: *unknown}
  education: {column: EDUC, missing: [-4, 99]}
  bmi: {column: NACCBMI, missing: [-4, 888.8, 888]}
  hypertension:  # active or remote
    - {column: HYPERTEN, values: {0: 0, 1: 1, 2: 1}, missing: *unknown}
    - {column: HYPERT, missing: *unknown}
    - {column: HXHYPER, missing: *unknown}
  # 2 is "impaired, not MCI" and 8 is behavioural impairment. Neither is one of our three.
  diagnosis: {column: NACCUDSD, values: {1: CN, 3: MCI, 4: Dementia}, missing: [-4, 2, 8]}
  apoe4: {column: NACCNE4S, missing: [-4, 9]}
  cdrsb: {column: CDRSUM, missing: [-4, 99]}
  mmse: {column: NACCMMSE, missing: [-4, 88, 95, 96, 97, 98]}

# OASIS-3's CDR form, and a table with a row a person that may lie beside it.
# CDRTOT is never read: it is global CDR, and not CDR-SB.
OASIS3_UDSb4_cdr:
  patient_id: OASISID
  days: days_to_visit
  age: age at visit
  cdrsb: CDRSUM
  mmse: MMSE
OASIS3_demographics:
  patient_id: OASISID
  sex: {column: GENDER, values: {1: Male, 2: Female}}
  education: EDUC
  apoe4: {column: APOE, values: {22: 0, 23: 0, 33: 0, 24: 1, 34: 1, 44: 2}}

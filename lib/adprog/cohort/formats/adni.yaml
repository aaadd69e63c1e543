# ADNI's tables, as column mappings. In a list, the first source that has a value counts.
# -1 and -4 are missing in every column but those that can be negative: see adni_rows.py.
ADNIMERGE:
  years: Years_bl
  age: AGE
  sex: PTGENDER
  education: PTEDUCAT
  diagnosis:
    - DX
    - &change
      column: DXCHANGE
      values: {1: CN, 7: CN, 9: CN, 2: MCI, 4: MCI, 8: MCI, 3: Dementia, 5: Dementia, 6: Dementia,
               "Stable: NL": CN, "Stable: NL to NL": CN, "Stable: MCI": MCI, "Stable: MCI to MCI": MCI,
               "Stable: Dementia": Dementia, "Stable: Dementia to Dementia": Dementia,
               "Conversion: NL to MCI": MCI, "Conversion: MCI to Dementia": Dementia,
               "Conversion: NL to Dementia": Dementia, "Reversion: MCI to NL": CN,
               "Reversion: Dementia to MCI": MCI, "Reversion: Dementia to NL": CN}
  apoe4: APOE4
  cdrsb: CDRSB
  mmse: MMSE
  adas13: ADAS13
  ventricles: Ventricles
  faq: FAQ
  ravlt_immediate: RAVLT_immediate
  ravlt_learning: RAVLT_learning
  icv: ICV
  baseline_diagnosis: DX_bl

DXSUM:
  diagnosis:
    - column: DIAGNOSIS
      values: &stages {1: CN, 2: MCI, 3: Dementia, CN: CN, NL: CN, MCI: MCI, AD: Dementia, Dementia: Dementia}
    - *change
    - {column: DXCURREN, values: *stages}
MMSE:
  mmse: MMSCORE
CDR:
  cdrsb: [CDRSB, {sum: [CDMEMORY, CDORIENT, CDJUDGE, CDCOMMUN, CDHOME, CDCARE]}]
ADAS: &adas
  adas13: [TOTAL13, TOTALMOD]
ADAS_ADNIGO23: *adas
ADASSCORES: *adas
FAQ:
  faq: FAQTOTAL
NEUROBAT:
  ravlt_immediate: {sum: [AVTOT1, AVTOT2, AVTOT3, AVTOT4, AVTOT5]}
  ravlt_learning: {sum: [AVTOT5], less: [AVTOT1]}
UCSFFSX7: &scans
  ventricles: {sum: [ST37SV, ST96SV, ST30SV, ST89SV]}  # lateral and inferior lateral, both sides
  icv: ST10CV
UCSFFSX6: *scans
UCSFFSX51: *scans
UCSFFSX: *scans

PTDEMOG:
  sex: {column: PTGENDER, values: {1: Male, 2: Female, Male: Male, Female: Female, M: Male, F: Female}}
  education: PTEDUCAT
APOERES:
  apoe4:
    - column: GENOTYPE
      values: {2/2: 0, 2/3: 0, 3/2: 0, 3/3: 0, 2/4: 1, 4/2: 1, 3/4: 1, 4/3: 1, 4/4: 2}
    - {sum: [APGEN1, APGEN2], values: {2: 0, 3: 0, 4: 1}}
MODHACH:
  hypertension: HMHYPERT

# The columns that are read from each table: our name, the CDM's name and the type.
# A type with ! is required. Any other column may be absent, and then reads as empty.
person:
  person_id: [person_id, id!]
  gender: [gender_concept_id, id!]
  race: [race_concept_id, id]
  ethnicity: [ethnicity_concept_id, id]
  birth_year: [year_of_birth, id!]
  birth_month: [month_of_birth, id]
  birth_day: [day_of_birth, id]
  birth_date: [birth_datetime, date]
observation_period:
  person_id: [person_id, id!]
  day: [observation_period_start_date, date!]
  last_day: [observation_period_end_date, date!]
visit_occurrence:
  person_id: [person_id, id!]
  day: [visit_start_date, date!]
death:
  person_id: [person_id, id!]
  day: [death_date, date!]
condition_occurrence:
  person_id: [person_id, id!]
  day: [condition_start_date, date!]
  concept: [condition_concept_id, concept!]
  source: [condition_source_value, text]
  source_concept: [condition_source_concept_id, concept]
drug_exposure:
  person_id: [person_id, id!]
  day: [drug_exposure_start_date, date!]
  last_day: [drug_exposure_end_date, date]
  days_supply: [days_supply, number]
  concept: [drug_concept_id, concept!]
  source: [drug_source_value, text]
measurement:
  person_id: [person_id, id!]
  day: [measurement_date, date!]
  concept: [measurement_concept_id, concept!]
  value: [value_as_number, number!]
  unit: [unit_concept_id, concept]
  unit_source: [unit_source_value, text]
procedure_occurrence:
  person_id: [person_id, id!]
  day: [procedure_date, date!]
  started: [procedure_datetime, time]
  ended: [procedure_end_datetime, time]
  concept: [procedure_concept_id, concept!]
  source: [procedure_source_value, text]
observation:
  person_id: [person_id, id!]
  day: [observation_date, date!]
  concept: [observation_concept_id, concept!]
  source: [observation_source_value, text]
  value: [value_as_number, number]
  answer: [value_as_string, text]
  answer_concept: [value_as_concept_id, concept]
note:
  note_id: [note_id, id!]
  person_id: [person_id, id!]
  day: [note_date, date!]
note_nlp:
  note_id: [note_id, id!]
  concept: [note_nlp_concept_id, concept]
  source: [lexical_variant, text!]
  answer: [term_exists, text]
concept:
  concept: [concept_id, id!]
  name: [concept_name, text!]
  vocabulary: [vocabulary_id, text]
  standard: [standard_concept, text]
  code: [concept_code, text]
concept_ancestor:
  ancestor: [ancestor_concept_id, id!]
  concept: [descendant_concept_id, id!]

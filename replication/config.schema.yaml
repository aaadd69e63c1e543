$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
properties:
  run: {type: [string, integer], pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]*$"}
  scale: {enum: [quick, default, paper]}
  seed: {type: integer, minimum: 0}
  cohort: {type: [string, integer], minLength: 1}
  columns: {type: string, minLength: 1}
  omop: {type: [string, integer], minLength: 1}
  controls_per_case: {type: integer, minimum: 1}
  birth_window: {type: integer, minimum: 0}
  spacing: {type: number, exclusiveMinimum: 0}
  device: {type: string, pattern: "^(cpu|mps|cuda(:[0-9]+)?)$"}
  scales:
    type: object
    propertyNames: {$ref: "#/properties/scale"}
    additionalProperties:
      type: object
      propertyNames:
        enum: [patients, epochs, patience, main_factor, repeats, trials, trial_epochs, mixed_folds,
               controls, ehr_patients, ehr_epochs, imputer_rounds, draws, fewest_cases,
               effort, beyond_folds, limit_patients]
      properties:
        effort: {type: number, exclusiveMinimum: 0}
        beyond_folds: {type: integer, minimum: 1, maximum: 5}
        limit_patients: {type: integer, minimum: 50}
        imputer_rounds: {type: integer, minimum: 0}
        fewest_cases: {type: integer, minimum: 5}
      additionalProperties: {type: integer, minimum: 1}

# PAQUID, as exported from the R package lcmm:
#   Rscript -e 'write.csv(lcmm::paquid, "paquid.csv", row.names = FALSE)'
# `dem` and `agedem` tell the future, so they are never mapped.
patient_id: ID
age: age  # no other time is named, so years count from each person's first visit
mmse: MMSE
sex: {column: male, values: {0: Female, 1: Male}}
education: CEP  # 1 with a primary-school certificate, else 0; not years of education

# Fits one model with nlme, and prints its results as JSON.
# Rscript fit.R visits.csv case.json, where the CSV has columns person and time.
suppressPackageStartupMessages({library(nlme); library(jsonlite)})
arguments <- commandArgs(trailingOnly = TRUE)
visits <- read.csv(arguments[1])
case <- fromJSON(arguments[2])

degree <- c(linear = 1, quadratic = 2, cubic = 3, spline = 3)[[case$mean]]
powers <- c("time", "I(time^2)", "I(time^3)")[1:degree]
fixed <- reformulate(c(powers, case$terms), case$outcome)
visits$everybody <- factor(1)
visits$person <- factor(visits$person)
# Dividing by a constant changes only the scale of the spline's variance.
visits$Z <- pmax(outer(visits$time, case$knots, "-"), 0)^3 / sd(visits$time)^3

random <- list(person = if (case$slope) pdSymm(~time) else pdIdent(~1))
if (case$patient_spline) random$person <- pdBlocked(list(random$person, pdIdent(~ Z - 1)))
nested <- ~ time | person
if (case$mean == "spline") {
  # One group that holds everybody makes the spline's coefficients random effects.
  spline <- pdIdent(~ Z - 1)
  if (case$start_at_one) spline <- pdIdent(diag(ncol(visits$Z)), ~ Z - 1, data = visits)
  random <- c(list(everybody = spline), random)
  nested <- ~ time | everybody / person
}

# apVar is off because no interval for a variance is wanted; it also makes nlme faster.
control <- lmeControl(
  maxIter = 200, msMaxIter = 200, msMaxEval = 1000, apVar = FALSE, allow.n.lt.q = TRUE
)
seconds <- system.time(
  model <- lme(
    fixed, visits, random,
    correlation = if (case$serial) corExp(form = nested, nugget = TRUE),
    method = if (case$reml) "REML" else "ML", control = control
  ),
  gcFirst = TRUE
)[["elapsed"]]

cat(toJSON(auto_unbox = TRUE, digits = I(12), list(
  log_likelihood = as.numeric(logLik(model)), aic = AIC(model), bic = BIC(model),
  estimate = unname(fixef(model)),
  se = unname(sqrt(diag(vcov(model)))),  # summary() inflates the errors of an ML fit
  seconds = seconds, nlme = as.character(packageVersion("nlme"))
)))

# data: the setting that gives a paper real data.
# needs: the tidy columns without which a paper is left out; one of each list is enough.
gnova:
  title: GNOVA
  summary: >-
    Das, Chatterjee and Roy (2026, arXiv 2606.07798) propose a GRU and neural-ODE autoencoder that
    forecasts and reconstructs CDR-SB and MMSE from routine visits.
  corrected: >-
    scores only held-out people who had the input visits, and tunes the model with a proper
    likelihood. Claims 12 to 14 and 17 compare models with Table 3's settings, so there it corrects
    only the scoring
  data: cohort
  needs: [[cdrsb, mmse]]
gelir:
  title: Semiparametric mixed models
  summary: >-
    Gelir and colleagues (2025, Scientific Reports 15:7660) fit ADAS13 and ventricle volume against
    age with penalised splines, patient effects and serial correlation.
  corrected: >-
    separates age at entry from time since entry, gives each person a slope, uses only covariates
    known at entry, and forecasts from a person's own history
  data: cohort
  needs: [[age], [adas13, ventricles, mmse, cdrsb]]
grud_retain:
  title: GRU-D-RETAIN
  summary: >-
    Ruan and colleagues (2025, doi 10.1101/2025.10.20.25338232) follow the risk of dementia through
    ten years of sparse health records, with a recurrent network that explains itself.
  corrected: >-
    draws controls who were under observation and may have MCI, hides the six months before index,
    gives the model a bias, filters both arms alike, and resamples matched sets for its intervals
  data: omop
  needs: []
beyond:
  title: Beyond the papers
  summary: >-
    GNOVA was compared with no baseline. These pages set it beside five rivals, and beside GNOVA+, a
    calibrated forecaster that takes any visits and looks forward or back.
  data: cohort
  needs: [[cdrsb, mmse]]

"""One synthetic cohort, written in each documented layout. Nothing here uses the readers."""

import numpy as np
import pandas as pd

from adprog.cohort.generator import simulate
from adprog.cohort.schema import COLUMNS

STAGES = {"CN": 1, "MCI": 2, "Dementia": 3}
SEXES = {"Male": 1, "Female": 2}
GENOTYPES = {0: "3/3", 1: "3/4", 2: "4/4"}
BOXES = ["CDMEMORY", "CDORIENT", "CDJUDGE", "CDCOMMUN", "CDHOME", "CDCARE"]


def cohort(people=40, seed=0):
    """Tidy visits with dates, and with ages that a month of birth gives exactly."""
    visits = simulate(people, seed)[[*COLUMNS]].sort_values(
        ["patient_id", "years"], ignore_index=True
    )
    number = visits["patient_id"].astype(int)
    start = pd.Timestamp("2006-03-20") + pd.to_timedelta(37 * number, "D")
    visits["days"] = (visits["years"] * 365.25).round().astype(int)
    visits["date"] = start + pd.to_timedelta(visits["days"], "D")
    born = start - pd.to_timedelta((visits["age"] - visits["years"]).round(1) * 365.25, "D")
    visits["born"] = born.dt.to_period("M").dt.start_time + pd.Timedelta(days=14)
    visits["age"] = (visits["date"] - visits["born"]).dt.days / 365.25
    # Five trials of a word list: the first and the last are bound by the learning score.
    visits["ravlt_immediate"] = visits["ravlt_immediate"].clip(lower=visits["ravlt_learning"].abs())
    visits["code"] = (12 * visits["nominal_years"]).map("m{:02.0f}".format).replace("m00", "bl")
    return visits


def adnimerge(visits, spelling="csv"):
    names = {
        "patient_id": "RID",
        "code": "VISCODE",
        "date": "EXAMDATE",
        "baseline_diagnosis": "DX_bl",
    }
    names |= {"sex": "PTGENDER", "education": "PTEDUCAT", "diagnosis": "DX", "years": "Years_bl"}
    names |= {name: name.upper() for name in ("apoe4", "cdrsb", "adas13", "mmse", "faq", "icv")}
    names |= {
        name: name.replace("ravlt", "RAVLT") for name in ("ravlt_immediate", "ravlt_learning")
    }
    table = visits[[*names]].rename(columns=names)
    table = table.assign(AGE=visits["age"] - visits["years"], Ventricles=visits["ventricles"])
    table = table.assign(ABETA=">1700", MMSE_bl=30)
    others = {
        name: each for name, each in adni(visits).items() if "VITALS" in name or "HACH" in name
    }
    if spelling == "r":
        table = table.rename(columns=lambda name: name.replace("_", "."))
        return others | {"adnimerge.csv": table.astype(object).fillna("NA").reset_index(names="")}
    if spelling == "tadpole":
        before = table.groupby("RID")["DX"].shift().fillna(table["DX"])
        change = table["DX"].mask(before != table["DX"], before + " to " + table["DX"])
        told = change.str.replace("CN", "NL").where(table.index % 3 > 0)
        table = table.assign(DX=told, DXCHANGE=table["DX"].map(STAGES))
        return others | {"TADPOLE_D1_D2.csv": table.astype(object).fillna(" ")}
    return others | {"ADNIMERGE_14Aug2023.csv": table.fillna({"MMSE": -1, "FAQ": -4})}


def adni(visits, era="current"):
    """The separate tables: today's with codes, R's with labels, or the older names and columns."""
    is_first, labels, old = visits["code"] == "bl", era == "labels", era == "old"
    # Somebody who failed screening is in the tables too.
    screening = pd.concat(
        [visits[is_first], visits[:1].assign(patient_id="9999")], ignore_index=True
    )
    screening = screening.assign(code="sc", date=screening["date"] - pd.Timedelta(days=30))
    screened = pd.concat([screening, visits[~is_first]], ignore_index=True)
    everything = pd.concat([screening, visits], ignore_index=True)

    def table(rows, date="VISDATE", **columns):
        own = rows["code"].where(rows["patient_id"] < "3", "4_" + rows["code"])
        keys = {
            "PHASE": "ADNI4",
            "RID": rows["patient_id"],
            "VISCODE": own,
            "VISCODE2": rows["code"],
        }
        keys[date] = rows["date"].dt.strftime("%m/%d/%Y" if old else "%Y-%m-%d")
        filled = pd.DataFrame(keys | {name: make(rows) for name, make in columns.items()})
        return filled if labels else filled.fillna(-4)

    def column(name, codes=None):
        return lambda rows: rows[name] if labels or not codes else rows[name].map(codes)

    def share(name, part, parts, step):
        def split(rows):
            return (rows[name] / step + part) // parts * step

        return split

    def trials(rows):
        first, last = (-rows["ravlt_learning"]).clip(lower=0), rows["ravlt_learning"].clip(lower=0)
        rest = rows["ravlt_immediate"] - first - last
        return [first, (rest + 0) // 3, (rest + 1) // 3, (rest + 2) // 3, last]

    def unit(rows, imperial, metric):
        return np.where(rows.index % 2, *((imperial, metric) if labels else (1, 2)))

    diagnosis = {"DXCURREN" if old else "DIAGNOSIS": column("diagnosis", STAGES)}
    genes = {"GENOTYPE": lambda rows: rows["apoe4"].map(GENOTYPES)}
    birth = {"PTDOB": lambda rows: rows["born"].dt.strftime("%m/%Y")}
    if old:
        genes = {f"APGEN{n}": lambda rows, n=n: 3 + (rows["apoe4"] >= n) for n in (1, 2)}
        birth = {"PTDOBYY": lambda r: r["born"].dt.year, "PTDOBMM": lambda r: r["born"].dt.month}
    regions = ["ST37SV", "ST96SV", "ST30SV", "ST89SV"]
    tables = {
        "REGISTRY": table(everything, "EXAMDATE"),
        "DXSUM_PDXCONV_ADNIALL" if old else "DXSUM": table(everything, "EXAMDATE", **diagnosis),
        "MMSE": table(screened, MMSCORE=column("mmse")),
        "CDR": table(
            screened,
            CDGLOBAL=lambda rows: 0.5,
            CDRSB=lambda rows: rows["cdrsb"].where(rows["patient_id"] >= "3"),
            **{box: share("cdrsb", part, 6, 0.5) for part, box in enumerate(BOXES)},
        ),
        "ADASSCORES" if old else "ADAS": table(
            visits, **{"TOTALMOD" if old else "TOTAL13": column("adas13")}
        ),
        "FAQ": table(visits, FAQTOTAL=column("faq")),
        "NEUROBAT": table(
            visits, **{f"AVTOT{n + 1}": lambda r, n=n: trials(r)[n] for n in range(5)}
        ),
        "UCSFFSX" if old else "UCSFFSX7": table(
            screened.replace({"code": {"sc": "scmri"}}),
            "EXAMDATE",
            ST10CV=column("icv"),
            **{region: share("ventricles", part, 4, 1) for part, region in enumerate(regions)},
        ),
        "PTDEMOG": table(
            screening, PTGENDER=column("sex", SEXES), PTEDUCAT=column("education"), **birth
        ),
        "APOERES": table(screening, "APTESTDT", **genes).drop(columns="VISCODE2"),
        "ARM": table(screening, ARM=lambda r: r["baseline_diagnosis"].map({"EMCI": 10, "SMC": 11})),
        "VITALS": table(
            everything,
            VSWEIGHT=lambda r: r["bmi"] * 1.7**2 / np.where(r.index % 2, 0.45359237, 1),
            VSWTUNIT=lambda r: unit(r, "pounds", "kilograms"),
            VSHEIGHT=lambda r: np.where(
                r["code"] == "sc", 170 / np.where(r.index % 2, 2.54, 1), np.nan
            ),
            VSHTUNIT=lambda r: unit(r, "inches", "centimeters"),
        ),
        "MODHACH": table(screening, HMHYPERT=column("hypertension")),
        "AV45VITALS": table(screening, VSWEIGHT=lambda r: 1),
    }
    pattern = {
        "current": "All_Subjects_{}_15Oct2024.csv",
        "labels": "{}.csv",
        "old": "{}_5Jan2021.csv",
    }
    return {pattern[era].format(name): each for name, each in tables.items()}


def nacc(visits, freeze=62):
    """Each missing code takes its turn."""
    codes = pd.Series(np.resize([-4, 88, 95, 96, 97, 98], len(visits)))
    dates = {"VISITYR": 1.0 * visits["date"].dt.year, "VISITMO": visits["date"].dt.month}
    dates |= {"VISITDAY": visits["date"].dt.day, "SEX": visits["sex"].map(SEXES)}
    newer = {"NACCFDYS": visits["days"], "VISITDATE": visits["date"], "NACCSEX": dates["SEX"]}
    table = {
        "NACCID": visits["patient_id"],
        **(newer if freeze >= 75 else dates),
        "NACCAGE": visits["age"],
        "NACCAGEB": 70,
        "EDUC": visits["education"],
        "NACCBMI": visits["bmi"].fillna(888.8),
        "HYPERTEN": (visits["hypertension"] * (1 + visits.index % 2)).where(
            visits["years"] < 2, -4
        ),
        "HYPERT": visits["hypertension"].where(visits["years"] >= 2, -4),
        "NACCUDSD": visits["diagnosis"].map({"CN": 1, "MCI": 3, "Dementia": 4}).fillna(2),
        "NACCNE4S": visits["apoe4"],
        "CDRGLOB": 0.5,
        "CDRSUM": visits["cdrsb"].fillna(-4),
        "NACCMMSE": visits["mmse"].fillna(codes),
    }
    return {f"investigator_nacc{freeze}.csv": pd.DataFrame(table)}


def oasis3(visits):
    names = {"patient_id": "OASISID", "days": "days_to_visit", "age": "age at visit"}
    form = visits.rename(columns=names | {"mmse": "MMSE", "cdrsb": "CDRSUM"})
    first = form.drop_duplicates("OASISID")
    people = {
        "OASISID": first["OASISID"],
        "GENDER": first["sex"].map(SEXES),
        "EDUC": first["education"],
    }
    people["APOE"] = first["apoe4"].map({0: 23, 1: 24, 2: 44})
    return {
        "UDSb4/csv/OASIS3_UDSb4_cdr.csv": form[[*names.values(), "MMSE", "CDRSUM"]].assign(
            CDRTOT=0.5
        ),
        "demo/csv/OASIS3_demographics.csv": pd.DataFrame(people),
    }


def write(folder, tables, save=lambda table, file: table.to_csv(file, index=False)):
    for name, table in tables.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        save(table, folder / name)
    return folder

"""From stored results to executed notebooks, verdicts and the site."""

from functools import cache

from adprog.cohort import read_visits
from adprog.report.names import exhibit_file

PAPERS = read_yaml("papers.yaml")
NOTEBOOKS = {paper: sorted((ROOT / "notebooks" / paper).glob("*.ipynb")) for paper in PAPERS}
LISTS = [REPLICATION / "exhibits.csv", REPLICATION / "claims.csv"]


def exhibits(**wanted):
    rows = listed("exhibits.csv", **wanted)
    return [f"{RUN}/{exhibit_file(row['paper'], row['exhibit'])}" for row in rows]


def verdicts(**wanted):
    return [f"{RUN}/verdicts/{row['id']}.csv" for row in listed("claims.csv", **wanted)]


@cache
def cohort_columns():
    """Not from a checkpoint: Snakemake misses changes that lie behind two of those."""
    try:
        return {*read_visits(str(config["cohort"]), COLUMNS).visits.dropna(axis=1, how="all")}
    except InputError:
        return set()


def reported(wildcards):
    """The paper that was asked for, or else all that the data can support."""
    if "paper" in wildcards.keys():
        return [wildcards.paper]
    if SYNTHETIC:
        return [*PAPERS]
    given = [paper for paper in PAPERS if PAPERS[paper]["data"] in config]
    lacking = [p for p in given if not all(cohort_columns() & {*one} for one in PAPERS[p]["needs"])]
    # A cohort that supports no paper is an error, which the papers' own checks then name.
    return given if {"gnova", "gelir"} <= {*lacking} else [p for p in given if p not in lacking]


def report_inputs(wildcards):
    papers = reported(wildcards)
    return {
        "code": code("report.py"),
        "lists": [*LISTS, REPLICATION / "papers.yaml", *sorted((REPLICATION / "site").glob("*.*"))],
        "checksums": f"{RUN}/data/checksums.parquet",
        "about": [f"{RUN}/data/{paper}/about.json" for paper in papers],
        "notebooks": [f"{RUN}/notebooks/{p}/{each.name}" for p in papers for each in NOTEBOOKS[p]],
        "exhibits": [file for paper in papers for file in exhibits(paper=paper)],
        "verdicts": [file for paper in papers for file in verdicts(paper=paper)],
    }


# Each listed exhibit and claim is an output of its notebook, so a missing one fails the build.
for paper, source in [(paper, source) for paper in PAPERS for source in NOTEBOOKS[paper]]:
    section = source.stem.partition("_")[2]

    rule:
        name:
            f"{paper}_notebook_{section}"
        input:
            LISTS + STORED[paper] + code("notebook.py") + code(source),
            sorted((REPLICATION / "published").glob("*.csv")),
            notebook=source,
        output:
            exhibits(paper=paper, notebook=section),
            verdicts(paper=paper, notebook=section),
            notebook=f"{RUN}/notebooks/{paper}/{source.name}",
        params:
            data=f"{RUN}/data/{paper}",
            out=RUN,
            replication=os.path.relpath(REPLICATION),
        threads: 1
        resources:
            **needs(gigabytes=3, minutes=10),
        log:
            f"{RUN}/logs/{paper}/notebook_{section}.log",
        script:
            "../scripts/notebook.py"


rule checksums:
    input:
        code("checksums.py"),
        simulated=[f"{RUN}/data/{name}" for name in ("adni", "omop") if SYNTHETIC],
    output:
        checksums=f"{RUN}/data/checksums.parquet",
    params:
        versions=versions(USER_FILES + OMOP_FILES),
    threads: 1
    resources:
        **needs(gigabytes=1, minutes=5),
    log:
        f"{RUN}/logs/checksums.log",
    script:
        "../scripts/checksums.py"


# A run has one site. A hidden file in it says for which target, and goes when it is replaced.
rule report:
    input:
        unpack(report_inputs),
    output:
        touch(f"{RUN}/report/.all"),
        f"{RUN}/report/index.html",
        f"{RUN}/claims.csv",
    params:
        replication=os.path.relpath(REPLICATION),
        settings=lambda _: config | {"scales": {config["scale"]: SCALE}},
    threads: 1
    resources:
        **needs(gigabytes=2, minutes=10),
    log:
        f"{RUN}/logs/report.log",
    script:
        "../scripts/report.py"


use rule report as report_of_one_paper with:
    output:
        touch(f"{RUN}/report/.{{paper,{'|'.join(PAPERS)}}}"),
    log:
        f"{RUN}/logs/{{paper}}/report.log",


if IS_REFERENCE_RUN:

    rule publish:
        input:
            rules.report.output,
            claims=f"{RUN}/claims.csv",
        output:
            # Without an untracked output, a fresh clone would have nothing to do.
            touch(f"{RUN}/published.done"),
        params:
            folders={
                f"{RUN}/figures": "figures",
                f"{RUN}/tables": "replication/tables",
                f"{RUN}/notebooks": "replication/rendered",
            },
        threads: 1
        resources:
            **needs(gigabytes=1, minutes=5),
        log:
            f"{RUN}/logs/publish.log",
        script:
            "../scripts/publish.py"

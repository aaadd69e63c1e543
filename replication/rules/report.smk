"""From stored results to executed notebooks, verdicts and the site."""

from adprog.report.names import exhibit_file

NOTEBOOKS = {paper: sorted((ROOT / "notebooks" / paper).glob("*.ipynb")) for paper in PAPERS}
LISTS = [REPLICATION / "exhibits.csv", REPLICATION / "claims.csv"]


def exhibits(**wanted):
    rows = listed("exhibits.csv", **wanted)
    return [f"{RUN}/{exhibit_file(row['paper'], row['exhibit'])}" for row in rows]


def verdicts(**wanted):
    return [f"{RUN}/verdicts/{row['id']}.csv" for row in listed("claims.csv", **wanted)]


# Each listed exhibit and claim is an output of its notebook, so a missing one fails the build.
for source in NOTEBOOKS["gnova"]:
    section = source.stem.partition("_")[2]

    rule:
        name:
            f"gnova_notebook_{section}"
        input:
            LISTS,
            REPLICATION / "scripts/execution.py",
            library("report/*.py", "cohort/*.*", "forecast/grid.py", "forecast/features.py"),
            sorted((REPLICATION / "published").glob("*.csv")),
            rules.gnova_grid.output,
            rules.gnova_collect.output,
            notebook=source,
        output:
            exhibits(paper="gnova", notebook=section),
            verdicts(paper="gnova", notebook=section),
            notebook=f"{RUN}/notebooks/gnova/{source.name}",
        params:
            data=GNOVA,
            out=RUN,
            replication=os.path.relpath(REPLICATION),
        log:
            f"{RUN}/logs/gnova/notebook_{section}.log",
            notebook=f"{RUN}/logs/gnova/{source.name}",
        script:
            "../scripts/notebook.py"


rule claims:
    input:
        listed=REPLICATION / "claims.csv",
        verdicts=[file for paper in PAPERS for file in verdicts(paper=paper)],
    output:
        f"{RUN}/claims.csv",
    log:
        f"{RUN}/logs/claims.log",
    script:
        "../scripts/claims.py"


rule report:
    input:
        [file for paper in PAPERS for file in exhibits(paper=paper)],
        sorted((REPLICATION / "site").glob("*.*")),
        notebooks=[f"{RUN}/notebooks/{p}/{each.name}" for p in PAPERS for each in NOTEBOOKS[p]],
        exhibits=REPLICATION / "exhibits.csv",
        claims=rules.claims.output[0],
        about=rules.gnova_grid.output.about,
    output:
        f"{RUN}/report/index.html",
    params:
        site=os.path.relpath(REPLICATION / "site"),
        settings={key: config[key] for key in ("scale", "seed", "spacing")},
    log:
        f"{RUN}/logs/report.log",
    script:
        "../scripts/report.py"


if IS_REFERENCE_RUN:

    rule publish:
        input:
            rules.report.output,
            claims=rules.claims.output[0],
        output:
            # Without an untracked output, a fresh clone would have nothing to do.
            touch(f"{RUN}/published.done"),
        params:
            folders={
                f"{RUN}/figures": "figures",
                f"{RUN}/tables": "replication/tables",
                f"{RUN}/notebooks": "replication/rendered",
            },
        log:
            f"{RUN}/logs/publish.log",
        script:
            "../scripts/publish.py"

"""The `adprog` command. Each command imports what it needs, so that `--help` is quick."""

import typer

from adprog.cli import data, forecasting, workbook

app = typer.Typer(
    help="Tools of a replication workbook for models of Alzheimer's disease progression.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # its tracebacks can print variables, and so people's rows
)
for command in (data.visits, forecasting.fit, forecasting.predict, data.ehr_cohort, workbook.init):
    app.command()(command)
app.add_typer(data.simulate, name="simulate")

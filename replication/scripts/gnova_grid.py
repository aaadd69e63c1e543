from adprog.forecast.grid import HALF_VISITS, OUTCOMES, on_grid, trainable_outcomes
from adprog.privacy import FEWEST
from cohort_job import load_visits, write_about
from job import job, snakemake

with job() as out:
    grid, flow = on_grid(load_visits(), snakemake.params.spacing)
    grid.to_parquet(out["grid"])
    outcomes, spacing = trainable_outcomes(grid), snakemake.params.spacing
    people = grid["visit"].value_counts()
    thin = ", ".join(f"{visit:g}" for visit in HALF_VISITS[3:] if people.get(visit, 0) < FEWEST)
    rescaled = f"Visit k is k × {spacing:g} years after baseline here, and k in the paper."
    about = {
        "paper_outcomes": OUTCOMES,
        "outcomes": outcomes,
        "columns": [name for name in grid if name in outcomes or name not in OUTCOMES],
        "caveats": [rescaled * (spacing != 1), thin and f"Too few people have visits {thin}."],
        "spacing": spacing,
        "visit_axis": "Year" if spacing == 1 else f"Visit ({spacing:g} years each)",
    }
    write_about(out["about"], flow, about)

import pandas as pd

import provenance


def test_an_arrow_of_the_workflow_has_its_own_place_in_each_row_that_it_passes():
    reads = {"a": set(), "b": {"a"}, "c": {"a", "b"}, "d": {"a"}, "e": set(), "f": {"c", "d", "e"}}
    routes = provenance.routes(pd.DataFrame(reads.items(), columns=["step", "reads"]))
    assert sorted(routes) == [
        [("a", 0), ("b", 1)],
        [("a", 0), ("d", 1)],
        [("b", 1), ("c", 2)],
        [("c", 2), ("f", 3)],
        [("d", 1), ("d to f", 2), ("f", 3)],
        [("e", 2), ("f", 3)],
    ]

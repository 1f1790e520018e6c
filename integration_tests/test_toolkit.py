"""The macros for users' own models."""

from datetime import timedelta

import pytest
from harness.small import declare
from reference.clock import add

pytestmark = pytest.mark.slow_on("postgres", "spark")


@pytest.fixture(scope="module")
def two_labels(new_project):
    predictions = "id,entity,predicted_at\nhit,a,2025-01-01\nquiet,b,2025-01-31 03:00\nyoung,c,2025-06-01"
    project = declare(new_project(), predictions, prediction_set={"timezone": "America/New_York", "slices": ["entity"]})
    project.labels["Two months"] = project.labels["small"] | {"horizon": "2 months", "grace": "1 day"}
    project.vars["labelclock_cutoff"] = "2025-03-15"
    project.load()
    return project


def test_matures_at_and_the_wide_table(two_labels):
    times = ["2025-01-31 03:00:00.5", "2024-12-31 12:00:00", "2025-09-02 05:30:00"]
    two_labels.write(
        "times", {"plain": "timestamp", "zoned": "timestamptz"}, [[time, f"{time}+00:00"] for time in times]
    )
    found = two_labels.select(
        maturities="""select plain, {{ labelclock.matures_at('Two months', 'plain') }} as of_plain,
            {{ labelclock.matures_at('Two months', 'zoned') }} as of_zoned from {{ source('raw', 'times') }}""",
        wide="{{ labelclock.wide_training_set(['small', 'Two months']) }}",
    )
    for row in found["maturities"]:
        assert (
            row["of_plain"] == row["of_zoned"] == add(row["plain"], "2 months", "America/New_York") + timedelta(days=1)
        )
    assert len(found["maturities"]) == len(times)
    wide = {row["prediction_id"]: (row["slice_entity"], row["small"], row["Two months"]) for row in found["wide"]}
    assert wide == {"hit": ("a", 1, 1), "quiet": ("b", 0, None)}


@pytest.mark.engines("duckdb")
def test_the_wide_table_of_more_labels_than_a_query_can_nest(project):
    """The outcome comes after 24 hours. A low limit on the depth stands in for hundreds of labels."""
    label = declare(project).labels.pop("small")
    project.labels |= {f"h{hours}": label | {"horizon": f"{hours} hours"} for hours in range(1, 32)}
    project.load()
    project.profile["settings"] = project.profile.get("settings", {}) | {"max_expression_depth": 200}
    found = project.select(wide="{{ labelclock.wide_training_set(none, ['2025-01-02', '2025-02-01']) }}")["wide"]
    wide = {(row["prediction_id"], row["cutoff"].month): [row[name] for name in project.labels] for row in found}
    young = [0] * 24 + [None] * 7
    assert wide == {("hit", 1): young, ("quiet", 1): young, ("hit", 2): [0] * 24 + [1] * 7, ("quiet", 2): [0] * 31}


def test_explain_label(two_labels):
    arguments = "{label_name: small, prediction_id: hit, cutoff: '2025-01-02 12:00'}"
    text = two_labels.dbt("run-operation", "explain_label", "--args", arguments).output
    assert "small / hit is censored (window_open), label NULL, not usable" in text
    assert "[2025-01-01 05:00:00, 2025-01-08 05:00:00)" in text
    assert "known 2025-01-03 00:00:00, load 1: not known at the cutoff" in text

    text = two_labels.dbt("run-operation", "explain_label", "--args", "{label_name: small, prediction_id: hit}").output
    assert "rule 4:" in text
    assert "through 2025-03-15 00:00:00" in text
    assert "load 1: counts" in text

    assert "no prediction `young`" in two_labels.refusal(
        "run-operation", "explain_label", "--args", "{label_name: small, prediction_id: young}"
    )

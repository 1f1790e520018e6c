"""The nowcast, where the end of each cohort is known."""

import pandas as pd
import pytest
from harness.cohorts import CUTOFF, DAY, build, declare_cohort
from harness.small import declare

pytestmark = pytest.mark.slow_on("postgres", "spark")


def test_a_steady_pattern_is_completed_exactly_and_no_label_is_touched(project):
    """Of each day's ten rows, four get an outcome: after 0, 1, 2 and 5 days. Under `every`, all ten share the four."""
    days = pd.date_range(end=CUTOFF - DAY / 2, periods=40)
    rows = pd.DataFrame([(day, delay) for day in days for delay in [0, 1, 2, 5, *[None] * 6]], columns=["at", "delay"])
    happened_at = rows["at"] + rows.delay * DAY + DAY / 24
    rows = rows.assign(predicted_at=rows["at"], occurred_at=happened_at, observed_at=happened_at, entity=rows["at"])
    declare_cohort(project, "steady", rows)
    project.labels["shared"] = project.labels["steady"] | {"credit": "every", "recurs": True}

    rows = build(project, "nowcast").rows("nowcast", "grain = 'last_7_days'")
    found = {(row["label_name"], row["measure"]): row for row in rows}
    for key, known, end in [
        (("steady", "positive_rate"), 20 / 70, 0.4),
        (("steady", "outcome_count"), 20, 28),
        (("shared", "outcome_count"), 200, 280),
    ]:
        assert found[key]["known_so_far"] == pytest.approx(known)
        assert found[key]["estimate"] == pytest.approx(end, rel=0.01)
        assert known <= found[key]["estimate_low"] < end < found[key]["estimate_high"]
    assert len(project.rows("labels", "label_name = 'steady' and label = 1 and not is_mature")) == 20


@pytest.mark.engines("duckdb")
@pytest.mark.parametrize("step", ["3D", pytest.param("1D", marks=pytest.mark.slow_on("duckdb"))])
def test_backtest_on_the_mpox_reports(project, data_folder, step):
    """The settings were chosen on August. These are the days of September."""
    cases = pd.read_csv(data_folder / "mpox.csv", parse_dates=["dx_date", "dx_report_date"])
    days = pd.date_range(cases.dx_date.min(), cases.dx_date.max())
    reports = {"prediction_id": cases.dx_date, "occurred_at": cases.dx_date, "observed_at": cases.dx_report_date}
    declare(
        project,
        pd.DataFrame({"id": days, "predicted_at": days}).to_csv(index=False),
        pd.DataFrame(reports).to_csv(index_label="id"),
        feed={"watched_since": "2022-01-01"},
        label={"horizon": "1 day", "grace": "14 days", "recurs": True},
        types=dict.fromkeys(["predicted_at", "occurred_at", "observed_at"], "date"),
    )

    results = []
    for day in pd.date_range("2022-09-01", "2022-09-30", freq=step):
        project.vars["labelclock_cutoff"] = str(day + DAY)
        steps = ["loads", "graded", "tallies", "hits", "arrivals", "nowcast"]
        project.dbt("run", "--select", *(f"{'' if results else '+'}labelclock__{step}" for step in steps))
        (found,) = project.rows("nowcast", "grain = 'last_7_days' and measure = 'outcome_count'")
        assert project.rows("problems", "status = 'open' and severity = 'error'") == []
        week = cases[cases.dx_date.between(day - 6 * DAY, day)]
        assert found["known_so_far"] == (week.dx_report_date <= day).sum()
        results.append(found | {"truth": (week.dx_report_date <= week.dx_date + 14 * DAY).sum()})

    found = pd.DataFrame(results)
    error = (found.estimate - found.truth).abs().sum() / (found.known_so_far - found.truth).abs().sum()
    coverage = found.truth.between(found.estimate_low, found.estimate_high).mean()
    print(f"error {error:.2f} of the naive count's, coverage {coverage:.2f}")
    assert error <= 0.5
    assert coverage >= 0.8

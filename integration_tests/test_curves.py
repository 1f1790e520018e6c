"""survival_curve and maturity_curve against lifelines, statsmodels and pandas."""

import numpy as np
import pandas as pd
import pytest
from harness.cohorts import CUTOFF, DAY, START, build, declare_cohort, group_of, groups
from lifelines import KaplanMeierFitter
from statsmodels.duration.survfunc import CumIncidenceRight

pytestmark = pytest.mark.slow_on("spark")

HORIZON, GRACE = 20, 3
STOPS = [
    {"outcomes": "stops", "types": ["lost"], "strategy": "lost_follow_up", "caused_by_outcome": False},
    {"outcomes": "stops", "types": ["rival"], "strategy": "while_on_treatment", "caused_by_outcome": False},
]


def followed(part, days, causes):
    """Rows that end after so many days: 0 is lost to follow-up, 1 the outcome and 2 a competing event."""
    ends_at = START + pd.to_timedelta(np.array(days), unit="D")
    types = np.array(["lost", "hit", "rival"])[np.array(causes)]
    frame = pd.DataFrame({"part": part, "days": days, "cause": causes, "type": types, "occurred_at": ends_at})
    return frame.assign(predicted_at=START, observed_at=ends_at)


def declare_followed(project, frame, horizon):
    declare_cohort(project, "stops", frame, positive=["hit"], horizon=f"{horizon} days", interruptions=STOPS)


def random_delays():
    random, size = np.random.default_rng(3), 500
    predicted_at = START + pd.to_timedelta(random.integers(0, 56 * 24, size), unit="h")
    delay, lag = (pd.to_timedelta(1 + random.exponential(mean, size).round(), unit="h") for mean in (600, 60))
    frame = pd.DataFrame({"predicted_at": predicted_at, "occurred_at": predicted_at + delay, "lag": lag})
    frame = frame.assign(part=random.choice(["a", "b"], size), observed_at=frame.occurred_at + lag)
    frame["definition_version"] = np.where(frame.predicted_at < START + 10 * DAY, "old", "new")
    frame["is_hit"] = (delay < HORIZON * DAY) & (frame.observed_at <= CUTOFF)
    return frame.assign(matures_at=predicted_at + (HORIZON + GRACE) * DAY)


TIMES = [1, 2, 2, 3, 3, 4, 5, 5, 6, 7]
RANDOM = np.random.default_rng(4)
FOLLOWED = pd.concat(
    [
        followed("alone", TIMES, [1, 1, 0, 1, 0, 0, 1, 0, 0, 1]),
        followed("competing", TIMES, [1, 1, 0, 2, 0, 0, 1, 2, 0, 1]),
        followed("random", RANDOM.integers(1, 15, 150), RANDOM.integers(0, 3, 150)),
    ]
)
DELAYS = random_delays()


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    declare_followed(project, FOLLOWED, HORIZON)
    declare_cohort(project, "delays", DELAYS, horizon=f"{HORIZON} days", grace=f"{GRACE} days", ages=["2 weeks"])
    return build(project, "survival_curve", "maturity_curve")


def curve(project, part):
    return pd.DataFrame(project.rows("survival_curve", f"slice_value = '{part}'")).set_index("elapsed").sort_index()


def test_textbook_values(built):
    alone, competing = curve(built, "alone").loc[5], curve(built, "competing").loc[5]
    assert list(alone[["survival", "survival_low", "survival_high", "at_risk"]]) == pytest.approx(
        [18 / 35, 0.143498, 0.796310, 4], abs=1e-6
    )
    assert list(competing[["incidence", "incidence_error", "competing_incidence"]]) == pytest.approx(
        [0.371429, 0.180605, 0.285714], abs=1e-6
    )


def test_competing_events_agree_with_statsmodels(built):
    rows = FOLLOWED[FOLLOWED.part == "random"]
    expected = CumIncidenceRight(rows.days.to_numpy(), rows.cause.to_numpy())
    found = curve(built, "random").loc[expected.times]
    assert list(found.incidence) == pytest.approx(expected.cinc[0], abs=1e-9)
    assert list(found.competing_incidence) == pytest.approx(expected.cinc[1], abs=1e-9)
    assert list(found.incidence_error) == pytest.approx(expected.cinc_se[0], abs=1e-9)


def test_young_rows_count_until_a_grace_before_the_cutoff(built):
    for part, rows in DELAYS.groupby("part"):
        last_day = np.minimum(HORIZON, (CUTOFF - rows.predicted_at) // DAY - GRACE)
        last_day = last_day.where(rows.matures_at > CUTOFF, HORIZON)
        event_day = np.ceil((rows.occurred_at - rows.predicted_at) / DAY)
        is_seen = rows.is_hit & (event_day <= last_day)
        days = event_day.where(is_seen, last_day)
        fit, found = KaplanMeierFitter().fit(days[days > 0], is_seen[days > 0]), curve(built, part)
        assert list(found.at_risk) == list(fit.event_table.at_risk.iloc[1:])
        assert list(found.survival) == pytest.approx(list(fit.survival_function_.iloc[1:, 0]), abs=1e-9)
        assert found[["survival_low", "survival_high"]].to_numpy() == pytest.approx(
            fit.confidence_interval_.iloc[1:].to_numpy(), abs=1e-9
        )


def test_the_maturity_curve_counts_only_rows_that_reached_each_age(built):
    found = {(group_of(row), row["age_days"]): row for row in built.rows("maturity_curve", "label_name = 'delays'")}
    for group, rows in groups(DELAYS, "delays"):
        settled_at = rows.observed_at.where(rows.is_hit, rows.matures_at)
        positives = rows[rows.is_hit & (rows.matures_at <= CUTOFF)]
        for age in (1, 7, 14, 30):
            is_old = rows.predicted_at + age * DAY <= CUTOFF
            is_settled = (settled_at <= rows.predicted_at + age * DAY)[is_old]
            expected = {
                "rows_old_enough": is_old.sum(),
                "share_with_outcome": is_settled.mean(),
                "share_of_positives_known": is_settled[is_settled.index.isin(positives.index)].mean(),
                "event_delay_p50": ((positives.occurred_at - positives.predicted_at) / DAY).median(),
                "report_delay_p90": (positives.lag / DAY).quantile(0.9),
                "share_after_grace": (positives.observed_at > positives.matures_at).mean(),
            }
            expected = {name: None if pd.isna(value) else value for name, value in expected.items()}
            assert {name: found[group, age][name] for name in expected} == pytest.approx(expected), (group, age)


def test_a_cohort_that_mixes_definitions_warns(built):
    run = built.dbt("test", "--select", "labelclock__cohorts_keep_one_definition")
    assert run.nodes("warn") == {"cohorts_keep_one_definition"}
    (found,) = built.query(built.compiled("labelclock__cohorts_keep_one_definition"))
    assert "the cohort from 2025-01-13" in found["problem"]


@pytest.mark.engines("duckdb")
def test_the_freireich_table(project, data_folder):
    trial = pd.read_csv(data_folder / "freireich.csv")
    declare_followed(project, followed(trial.arm, trial.weeks, trial.relapsed), horizon=40)
    build(project, "survival_curve")
    assert list(curve(project, 2).survival.loc[[6, 7, 10, 13, 16, 22, 23]]) == pytest.approx(
        [0.8571, 0.8067, 0.7529, 0.6902, 0.6275, 0.5378, 0.4482], abs=5e-5
    )
    assert curve(project, 1).survival.iloc[-1] == 0

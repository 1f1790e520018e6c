"""Large projects: incremental summaries against a rebuild, and binned metrics against scikit-learn."""

import json
import os
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from harness.cohorts import CUTOFF, DAY, START, build, cohort, declare_cohort, group_of, groups, random_cohort
from harness.random_clocks import ClockWorld
from harness.random_logs import START as LOG_START
from sklearn import metrics
from test_erasure import confirm

pytestmark = pytest.mark.slow_on("spark")
on_duckdb = pytest.mark.engines("duckdb")
FIRST_SEED, LAST_SEED = map(int, os.environ.get("LABELCLOCK_SEEDS", "3-3").split("-"))
SUMMARIES = ["tallies", "exits", "delays", "clues", "hits", "score_histogram", "entity_buckets"]
SELECTION = ["--select", *(f"+labelclock__{name}" for name in SUMMARIES)]
MARTS = ["model_metrics", "label_coverage", "positive_rates", "survival_curve", "nowcast", "verdicts"]


def read_rounded_rows(project, table):
    """A sum from which all terms were subtracted is 0, where a rebuild has NULL."""

    def round_value(value):
        return float(f"{round(value, 7):.9g}") or None if isinstance(value, float) else value or None

    rows = [{name: round_value(value) for name, value in row.items()} for row in project.rows(table)]
    return sorted(str(row) for row in rows)


def is_incremental(project):
    (row,) = project.rows("graded", "marker is not null")
    return json.loads(row["marker"])["earlier"] is not None


def assert_equal_to_a_rebuild(project):
    incremental = {name: read_rounded_rows(project, name) for name in SUMMARIES}
    project.dbt("run", "--full-refresh", "--select", "labelclock__graded", *(f"labelclock__{n}" for n in SUMMARIES))
    assert not is_incremental(project)
    for name in SUMMARIES:
        assert incremental[name] == read_rounded_rows(project, name), name


@pytest.mark.slow_on("postgres")
@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
def test_summaries_equal_a_rebuild_after_random_loads(project, seed):
    """The guards use the same changed rows, and must raise no false alarm on them."""
    world = ClockWorld(project, seed, 4)
    for label in project.labels.values():
        label |= {"scores": "scores", "gap": "0 days", "horizon": "5 days", "grace": "1 day", "roll": None}
    project.sets["scores"] |= {"score": "ascii(right(id, 1)) / 60e0", "decision": "id like 'p%'"}
    project.vars |= {"labelclock_exact_rows": 1, "labelclock_guard_rows": 20}
    for feed in project.feeds.values():
        feed["watched_through"] = "cutoff"

    for day in (30, 50, None):
        world.grow()
        if day != 30:
            world.amend_predictions()
        project.vars["labelclock_cutoff"] = day and LOG_START + timedelta(days=day, hours=seed)
        world.load("build", *SELECTION, "labelclock__checked_load")
    assert is_incremental(project)
    assert project.rows("graded", "sign = -1")
    assert_equal_to_a_rebuild(project)


@pytest.mark.dbt_v2
def test_summaries_follow_new_scores_corrections_erasures_cutoffs_and_declarations(project):
    frame = random_cohort(seed=5, size=300).assign(pass_probability=0.8)
    shadow = frame[["id", "predicted_at"]].assign(score=frame.score**2)
    project.vars["labelclock_exact_rows"] = 1

    def run(cutoff_days, row_count, **label):
        declare_cohort(project, "large", frame[:row_count], **label)
        declared = project.table("shadow", shadow[: row_count - 40])
        project.vars["labelclock_scores"] = {"shadow": declared | {"predictions": "large", "served": False}}
        project.vars["labelclock_cutoff"] = str(CUTOFF + cutoff_days * DAY)
        project.dbt("run", *SELECTION)
        return is_incremental(project)

    assert not run(-20, 200)
    assert run(-10, 250)
    assert run(0, 300)
    assert_equal_to_a_rebuild(project)

    changes = [
        lambda: project.dbt("run-operation", "revert_load", "--args", "{load_id: 2, confirm: true}"),
        lambda: confirm(project, entities=["7"], predictions="large"),
        lambda: project.engine.keep_rows(f"{project.intermediate}.exits", "marker is null"),
    ]
    for change in changes[: 3 if project.engine.name == "duckdb" else 0]:
        change()
        assert not run(0, 300)
    assert not run(-5, 300)
    assert not run(-5, 300, period="month")
    assert run(1, 300, period="month")
    assert_equal_to_a_rebuild(project)


def test_the_marts_of_a_large_project_are_those_of_a_small_one(project):
    """Scores of two digits have a bin each, so only the intervals may differ."""
    frame = random_cohort(seed=6, size=600)
    verdict = {"metric": "roc_auc", "target": 0.6, "evaluation_window": "7 days"}
    declare_cohort(project, "large", frame.assign(pass_probability=0.8), verdict=verdict)
    expected = {name: build(project, *MARTS).frame(name) if name == MARTS[0] else project.frame(name) for name in MARTS}

    project.vars["labelclock_exact_rows"] = 100
    build(project, *MARTS)
    assert 0 < len(project.rows("all_graded")) < len(frame) * 0.6
    for name, rows in expected.items():
        ignored = rows.filter(regex="ci_|estimate_(low|high)|standard_error|entities|load_id").columns
        keys = [*rows.select_dtypes(exclude="float").columns.difference(ignored), *rows.filter(["score_bin"])]
        actual, rows = (
            side.drop(columns=ignored).sort_values(keys, ignore_index=True) for side in (project.frame(name), rows)
        )
        pd.testing.assert_frame_equal(actual, rows, atol=1e-9, rtol=0, obj=name)


@on_duckdb
def test_a_funnel_row_is_not_settled_before_the_grace_of_its_earlier_step_has_passed(project):
    frame = cohort([0] * 60, predicted_at=pd.date_range(START, periods=60))
    declare_cohort(project, "first", frame, horizon="5 days", grace="20 days")
    declare_cohort(project, "second", frame, predictions="first", given="first", horizon="1 day")
    project.feeds["second"]["watched_through"] = project.table("beats", f"at\n{CUTOFF - 15 * DAY}")
    project.vars["labelclock_exact_rows"] = 1
    assert {row["is_mature"] for row in build(project, "graded").rows("graded", "is_settled")} == {True}


SCORE_KINDS = {
    "uniform": lambda signal: pd.Series(signal).rank(pct=True) * 0.999,
    "skewed": lambda signal: 1 / (1 + np.exp(7 - 2 * signal)),
    "tied": lambda signal: (signal + 5).round().clip(0, 10) / 10,
    "margins": lambda signal: 3 * signal,
    "points": lambda signal: (650 + 40 * signal).round(),
    "narrow": lambda signal: 0.5 + signal / 1000,
}


@pytest.fixture(scope="module")
def binned(new_project):
    """A fifth of the rows belong to 200 entities, whose outcomes go together."""
    project, generator, size = new_project(), np.random.default_rng(8), 60000
    entity = np.where(generator.uniform(size=size) < 0.2, generator.integers(0, 200, size), 200 + np.arange(size))
    signal = generator.normal(size=size)
    labels = generator.uniform(size=size) < 1 / (
        1 + np.exp(3 - 1.5 * signal - generator.normal(size=size + 200)[entity])
    )
    predicted_at = START + generator.integers(0, 2, size) * 7 * DAY
    frame = cohort(labels, entity=entity, predicted_at=predicted_at, part=generator.choice(["a", "b"], size))
    project.frames = {name: frame.assign(score=transform(signal)) for name, transform in SCORE_KINDS.items()}
    for name, scored in project.frames.items():
        declare_cohort(project, name, scored)
    project.exact = build(project, "model_metrics").frame("model_metrics", "grain = 'overall' and score_bin is null")
    project.vars["labelclock_exact_rows"] = 50000
    return build(project, "model_metrics")


@on_duckdb
@pytest.mark.parametrize("name", SCORE_KINDS)
def test_binned_rank_metrics_are_within_their_bounds_of_scikit_learn(binned, name):
    references = {
        "roc_auc": (metrics.roc_auc_score, 1e-4),
        "average_precision": (metrics.average_precision_score, 1e-3),
    }
    rows = {(row["metric"], group_of(row)): row for row in binned.rows("model_metrics", f"label_name = '{name}'")}
    for group, members in groups(binned.frames[name], name):
        for metric, (compute, tolerance) in references.items():
            row = rows[metric, group]
            assert abs(row["value"] - compute(members.y, members.score)) <= min(tolerance, row["error_bound"]) + 1e-12
            assert (row["error_bound"] > 0) == (name in ("uniform", "skewed", "margins"))
    assert {row["label_name"] for row in binned.rows("all_graded", "marker is null")} == {"narrow"}


@on_duckdb
def test_intervals_from_buckets_are_as_wide_as_those_from_entities(binned):
    """64 buckets estimate a width within about 9%."""
    both = binned.exact.merge(binned.frame("model_metrics", "grain = 'overall'"), on=["label_name", "metric"]).dropna(
        subset="ci_low_x"
    )
    ratios = (both.ci_high_y - both.ci_low_y) / (both.ci_high_x - both.ci_low_x)
    assert len(ratios) > 20
    assert ratios.between(0.75, 1.3).all(), both.assign(ratio=ratios)[["label_name", "metric", "ratio"]]


@on_duckdb
def test_a_report_is_never_published_from_binned_or_missing_rows(binned):
    for selection in ["labelclock__published_reports", "labelclock__model_metrics"]:
        message = binned.refusal("run", "--select", selection, "--vars", "{labelclock_publish: june}")
        assert "Select labelclock__graded+" in message
    assert binned.rows("reports") == []

"""No flag or config may change or drop a stored row. The sources are emptied first, so nothing could be read again."""

import pytest
from harness.small import declare, statuses

pytestmark = pytest.mark.slow_on("postgres", "spark")
RIGHT = {"hit": "positive", "quiet": "negative"}


@pytest.fixture(scope="module")
def loaded(new_project):
    project = declare(new_project())
    project.load()
    declare(project, "id,entity,predicted_at", "id,prediction_id,entity,occurred_at,observed_at")
    return project


@pytest.fixture
def project(loaded):
    before = [loaded.rows("prediction_events"), loaded.rows("outcome_events")]
    yield loaded
    loaded.config = {}
    assert [loaded.rows("prediction_events"), loaded.rows("outcome_events")] == before


def test_a_full_refresh_rebuilds_only_the_cache(project):
    project.config = {"models": {"+full_refresh": True, "+incremental_strategy": "insert_overwrite"}}
    project.dbt("run", "--full-refresh", "--select", "+labelclock__labels")
    assert statuses(project) == RIGHT


@pytest.mark.parametrize(
    "config",
    [
        {"+materialized": "table"},
        {"labelclock": {"ledgers": {"labelclock__outcome_events": {"+materialized": "view"}}}},
    ],
)
def test_another_materialization_is_refused(project, config):
    project.config = {"models": config}
    assert "would replace its stored rows" in project.refusal("run")
    assert "would replace its stored rows" in project.refusal("run", "--select", "labelclock__outcome_events")


def test_a_new_schema_does_not_start_empty_ledgers(project):
    project.config = {"models": {"+schema": "analytics"}}
    assert f"keeps its ledgers in the schema {project.marts}" in project.refusal("run")


@pytest.mark.parametrize("flag", [["--empty"], ["--sample", "3 days"]])
def test_a_trial_run_is_no_load(project, flag):
    loads = project.rows("loads")
    project.dbt("run", *flag, "--select", "+labelclock__labels")
    assert (project.rows("loads"), statuses(project)) == (loads, RIGHT)


def test_without_a_load_another_cutoff_is_refused(project):
    message = project.refusal("run", "--select", "labelclock__labels", "--vars", "{labelclock_cutoff: 2025-01-02}")
    assert "this invocation runs no load" in message


def test_labels_are_right_when_the_cache_is_behind(project):
    project.dbt("run", "--select", "labelclock__loads", "labelclock__labels")
    assert statuses(project) == RIGHT


@pytest.mark.engines("duckdb", "spark")
def test_a_view_over_a_rebuilt_cache_shows_no_zeros(project):
    project.load()
    project.dbt("run", "--full-refresh", "--select", "+labelclock__evidence")
    assert statuses(project) == {}


@pytest.mark.engines("duckdb", "postgres")
def test_missing_tables_and_a_cache_from_other_loads_are_refused(new_project):
    project = declare(new_project())
    project.load()
    project.load()
    project.query("update {marts}.loads set loaded_at = timestamp '2025-01-01' where load_id = 2")
    assert "--full-refresh" in project.refusal("run")
    project.query("update {marts}.loads set labelclock_format = 99")
    assert "newer labelclock" in project.refusal("run")
    project.query("update {marts}.loads set labelclock_format = 1, loaded_at = timestamp '2999-01-01'")
    assert "clock is behind" in project.refusal("run")
    project.query("drop table {marts}.heartbeats cascade")
    assert "is missing, though loads were stored" in project.refusal("run")
    project.query("drop table {marts}.loads cascade")
    assert "is empty, though the ledgers hold loads" in project.refusal("run")


@pytest.mark.engines("duckdb")
def test_an_engine_that_we_have_not_run_is_refused(new_project):
    project = declare(new_project())
    project.config = {"dispatch": [{"macro_namespace": "labelclock", "search_order": ["shop", "labelclock"]}]}
    project.file("macros/parent.sql", "{% macro duckdb__engine_name() %}{% do return('its_parent') %}{% endmacro %}")
    message = project.refusal("run")
    assert "is not one that labelclock has run on" in message
    assert "epoch_micros" in message


@pytest.mark.engines("duckdb")
def test_an_old_duckdb_is_refused_by_name(project):
    declare(project).query("create macro main.version() as 'v1.4.5'")
    assert "DuckDB v1.4.5 is too old" in project.refusal("run", "--select", "+labelclock__labels")

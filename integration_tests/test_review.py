"""A pull request's target reads production's ledgers, and shows what a changed declaration would do."""

import copy
import re
import shlex

import pytest
import yaml
from harness.project import REPOSITORY
from harness.small import declare

pytestmark = pytest.mark.slow_on("postgres", "spark")
PREDICTIONS = "id,predicted_at,part\n" + "\n".join(f"p{n},2025-01-01,x" for n in range(10))
OUTCOMES = "id,prediction_id,occurred_at\n1,p1,2025-01-02\n2,p2,2025-01-10\n3,p3,2025-01-12"


def workflow_commands(name):
    (job,) = yaml.safe_load((REPOSITORY / f"examples/workflows/{name}.yml").read_text())["jobs"].values()
    lines = [
        step["run"] for step in job["steps"] if step.get("run", "").startswith("dbt") and "deps" not in step["run"]
    ]
    return [shlex.split(part)[1:] for line in lines for part in line.split("||")]


@pytest.fixture(scope="module")
def production(new_project):
    project = declare(new_project(), PREDICTIONS, OUTCOMES)
    del project.sets["small"]["part"]
    project.vars["labelclock_ledgers"] = {"schema": project.marts}
    build, retry = workflow_commands("schedule")
    project.dbt(*build, "--write-json", "--target-path", "production")
    project.dbt(*retry, "--state", str(project.folder / "production"))
    return project


@pytest.fixture
def branch(production, request):
    """The same project under another target. Production must be as it was afterwards."""
    project = copy.deepcopy(production)
    project.target, project.profile["schema"] = "ci", f"{production.schema}_{request.node.name[5:15]}"
    project.marts = f"{project.profile['schema']}_labelclock"
    project.labels["small"]["horizon"] = "14 days"
    tables = ["loads", "prediction_events", "label_definitions", "reports", "checksums", "evidence"]
    before = [sorted(map(str, production.rows(table))) for table in tables]
    yield project
    assert [sorted(map(str, production.rows(table))) for table in tables] == before


def moves(project):
    rows = project.rows("label_diff", "label_name = 'small'")
    return {(row["old_status"], row["new_status"]): (row["row_count"], row["flipped_rows"]) for row in rows}


MOVES = {("negative", "negative"): (7, 0), ("positive", "positive"): (1, 0), ("negative", "positive"): (2, 2)}


def test_workflow_shows_the_change_and_caps_the_flips(branch):
    branch.sets["small"]["slices"] = ["part"]
    build, show = workflow_commands("pull_request")
    run = branch.attempt(*build)
    assert run.nodes("fail", "error", "skipped") == {"few_labels_flip"}, run.output
    assert "flips a share of 0.222" in run.output
    assert moves(branch) == MOVES
    (flips,) = branch.rows("label_diff", "flipped_rows > 0")
    assert (flips["first_example_id"], flips["last_example_id"]) == ("p2", "p3")
    assert [flips[name] for name in ("old_positive_rate", "new_positive_rate")] == pytest.approx([0.1, 0.3])
    assert "negative" in branch.dbt(*show).output
    assert branch.dbt(
        "test", "--select", "labelclock__few_labels_flip", "--vars", "{labelclock_max_flip_share: 0.23}"
    ).ok


@pytest.mark.parametrize("change", [{"horizon": "1 hour"}, {"silence": "unknown"}])
def test_the_gate_judges_each_class_and_counts_rows_that_stop_being_usable(branch, change):
    """The first change flips the only 1, a tenth of all rows. The second flips nothing, and leaves no 0."""
    branch.labels["small"] |= {"horizon": "7 days"} | change
    run = branch.attempt("build", "--select", "labelclock__label_diff", "--vars", "{labelclock_max_flip_share: 0.5}")
    assert run.nodes("fail", "error") == {"few_labels_flip"}
    assert {row["flip_share"] for row in branch.rows("label_diff")} == {1}


def test_deferring_reads_production(branch):
    del branch.vars["labelclock_ledgers"]
    branch.feeds["other"] = branch.feeds["small"]
    branch.labels["unloaded"] = branch.labels["small"] | {"outcomes": "other", "positive": ["other"]}
    branch.dbt("run", "--select", "labelclock__label_diff", "--defer", "--state", str(branch.folder / "production"))
    assert moves(branch) == MOVES
    assert "these ledgers do not hold" in branch.rows("label_diff", "label_name = 'unloaded'")[0]["problem"]


def test_nothing_writes_to_borrowed_ledgers(branch):
    assert "only reads the ledgers" in branch.refusal("run-operation", "erase", "--args", "{entities: [a]}")
    publish = ("--select", "+labelclock__published_reports", "--vars", "{labelclock_publish: x}", "--full-refresh")
    assert "cannot publish" in branch.refusal("run", *publish)


def test_sharing_the_schema_of_production_is_refused(branch, production):
    branch.profile["schema"] = production.schema
    assert "Give this target a schema of its own" in branch.refusal("run", "--select", "+labelclock__labels")


def test_state_modified_sees_a_changed_declaration(branch, production):
    production.dbt("parse", "--write-json", "--target-path", "state")

    def list_modified():
        state = ("--state", str(branch.folder / "state"), "--exclude-resource-type", "analysis")
        output = branch.dbt("ls", "--select", "state:modified+", "labelclock__few_labels_flip", *state).output
        return set(re.findall(r"(?m)^labelclock\..*labelclock__(\w+)$", output)) - {"few_labels_flip"}

    modified = list_modified()
    assert {"labels", "training_set", "label_diff", "label_catalog", "verdicts"} <= modified
    assert "loads" not in modified
    branch.labels = copy.deepcopy(production.labels)
    assert list_modified() == set()
    branch.feeds["small"]["watched_since"] = "2024-06-01"
    assert {"loads", "labels"} <= list_modified()

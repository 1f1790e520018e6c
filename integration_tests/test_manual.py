"""Runs each block of the manual that no other test reads, all in one project."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from harness.project import REPOSITORY, ExistingProject

pytestmark = pytest.mark.engines("duckdb")
# Recipes, files and the dashboard have tests of their own.
PAGES = [
    "README.md",
    *(
        f"docs/{path.name}"
        for path in REPOSITORY.glob("docs/*.md")
        if path.stem not in ("recipes", "files", "dashboard")
    ),
]
# These need an open problem, a server or a cluster.
NOT_RUN = ("dbt run-operation accept_problem", "alter role", "export SPARK_LOCAL_IP", ".venv/bin/pytest --engine")
TIMES = "ordered_at returned_at booked_at scored_at shown_at sent_at valid_from recorded_at dbt_valid_from"
KEYS = "order_id return_id customer_id impression_id user_id email_id model_tag country long_path"
NUMBERS = "p_return p_shown score balance slot"
MODELS = "orders returns shadow_scores candidate_scores balances impressions emails"


def blocks(language):
    pages = ((REPOSITORY / page).read_text() for page in PAGES)
    found = [block for page in pages for block in re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)]
    return [block for block in found if not block.startswith(NOT_RUN)]


def declare_examples(project):
    """A block is whole vars, some vars, keys of a label, or other config. A label's other keys are the README's."""
    examples = [example for block in blocks("yaml") if (example := yaml.safe_load(block))]
    project.vars = next(example["vars"] for example in examples if "vars" in example)
    sets, feeds, labels = (project.vars[f"labelclock_{name}"] for name in ("predictions", "outcomes", "labels"))
    sets["orders"] |= {"entity": "customer_id", "score": "p_return", "model_version": "model_tag"}
    sets["orders"] |= {"slices": ["country", "long_path"], "rank": "slot", "randomised": True, "propensity": "p_shown"}
    feeds["returns"] |= {"entity": "customer_id", "value": "balance", "type": "'returns'", "watched_through": "cutoff"}
    feeds |= dict.fromkeys(["shipments", "issuer", "review", "accounts", "clicks"], feeds["returns"])
    base = labels["judged_relevant"] = labels["returned_30d"] | {"gap": "0 days", "grains": []}

    for number, example in enumerate(examples):
        given = example.get("vars", example)
        if "packages" in given:
            continue
        if isinstance(given.get("models"), list):
            project.file("models/tests.yml", given)
        elif "models" in given:
            project.config |= given
        elif "labelclock_ledgers" in given:
            project.vars["labelclock_ledgers"] = given["labelclock_ledgers"] | {"schema": project.marts}
        elif not next(iter(given)).startswith("labelclock_"):
            labels[f"example_{number}"] = base | given
        elif given is not project.vars:
            for name, declared in given.items():
                filled = {key: base | keys if name == "labelclock_labels" else keys for key, keys in declared.items()}
                project.vars.setdefault(name, {}).update(filled)


@pytest.fixture(scope="module")
def manual(new_project):
    project = new_project()
    columns = dict.fromkeys(TIMES.split(), "timestamp '2025-01-06 12:00:00'") | dict.fromkeys(KEYS.split(), "'42'")
    columns |= dict.fromkeys(NUMBERS.split(), "1") | {"returned": "1", "dbt_valid_to": "cast(null as timestamp)"}
    for name in [*MODELS.split(), "my_training_table", "customers_snapshot"]:
        columns |= {"plan": "'basic'"} if name == "customers_snapshot" else {}
        project.file(
            f"models/{name}.sql", "select " + ", ".join(f"{sql} as {column}" for column, sql in columns.items())
        )
    declare_examples(project)
    project.dbt(
        "run", "--select", "+labelclock__labels", "+labelclock__policy_value", "+labelclock__delayed_feedback_stream"
    )
    return project


def test_each_declaration_gives_a_row(manual):
    assert len(manual.rows("labels")) == len(manual.vars["labelclock_labels"]) > 15
    assert len(manual.rows("policy_value")) == 1


def test_each_select_has_rows_and_the_generic_test_passes(manual):
    manual.dbt("run", "--select", "balances", "impressions", "emails", "customers_snapshot", "my_training_table")
    found = manual.select(**{f"select_{number}": block for number, block in enumerate(blocks("sql"))})
    assert [name for name, rows in found.items() if not rows] == []
    assert list(manual.dbt("test", "--select", "my_training_table").statuses.values()) == ["pass"]


def test_each_command(manual):
    """Few labels keep the builds short. The launch gate is shut, since no version has been compared."""
    labels = manual.vars["labelclock_labels"]
    manual.vars["labelclock_labels"] = {"returned_30d": labels["returned_30d"]}
    del manual.vars["labelclock_rewards"], manual.vars["labelclock_policies"]
    lines = [shlex.split(line, comments=True) for block in blocks("sh") for line in block.splitlines()]
    for program, *arguments in sorted(lines, key=lambda line: "--full-refresh" not in line):
        if program == "make":
            subprocess.run(["make", "--dry-run", *arguments], cwd=REPOSITORY, check=True, capture_output=True)
        else:
            run = manual.attempt(*arguments)
            assert program == "dbt"
            assert run.ok or run.nodes("fail", "error") == {"launch_gate"}, run.output


@pytest.mark.slow_on("duckdb")
def test_the_example_under_drift_prints_the_table_of_the_manual(tmp_path):
    example = REPOSITORY / "examples/learning_under_drift"
    ExistingProject(tmp_path, example)
    shutil.copy(example / "profiles.yml", tmp_path)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    table = subprocess.check_output([sys.executable, example / "compare.py"], cwd=tmp_path, env=environment, text=True)
    losses = dict(re.findall(r"\| (.+?) \| ([\d.]+) \|", table))
    assert table in (REPOSITORY / "docs/training.md").read_text()
    assert losses["The stream, corrected"] < min(losses["Naive labels"], losses["Mature rows only"])

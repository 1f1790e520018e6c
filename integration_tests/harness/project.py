"""A user's dbt project that installs the package from this checkout."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from dbt.cli.main import dbtRunner

from harness import dbt_v2
from harness.engines import ENGINES, SESSION_ZONE, Row
from harness.selection import hide_unselected

REPOSITORY = Path(__file__).parents[2]
PACKAGE_PARTS = ["dbt_project.yml", "models", "macros", "seeds", "tests", "analyses"]
INTERMEDIATE_TABLES = {
    "evidence",
    "checked_load",
    "graded",
    "graded_then",
    "all_graded",
    "tallies",
    "exits",
    "delays",
    "clues",
    "hits",
    "score_histogram",
    "entity_buckets",
    "rank_metrics",
    "metric_groups",
    "arrivals",
    "window_metrics",
}
V2_INLINE_FILES = "target/compiled/*/target/inline_*.sql"
TIME_COLUMNS = {"predicted_at", "occurred_at", "observed_at", "loaded_at", "at"}
FLAG_COLUMNS = {"eligible", "withheld", "decision", "overridden"}
NUMBER_COLUMNS = {"score", "value", "sequence"}


@dataclass
class Run:
    ok: bool
    output: str
    statuses: dict[str, str]
    seconds: dict[str, float]

    def nodes(self, *statuses: str) -> set[str]:
        return {name.removeprefix("labelclock__") for name, status in self.statuses.items() if status in statuses}


class Project:
    def __init__(self, folder: Path, engine: str = "duckdb", schema: str | None = None) -> None:
        self.folder = folder
        self.schema = schema or f"t{uuid.uuid4().hex[:8]}"
        self.marts = f"{self.schema}_labelclock"
        self.intermediate = f"{self.marts}_intermediate"
        self.engine = ENGINES[engine](folder, self.schema)
        self.profile = self.engine.profile()
        self.sets: Row = {}
        self.feeds: Row = {}
        self.labels: Row = {}
        self.vars: Row = {}
        self.config: Row = {}
        self.tables: set[str] = set()
        self.listeners: list[Callable[[Any], None]] = []
        self.target = "main"
        # From the environment, so that the child processes of harness.crashes inherit it.
        self.dbt_version = os.environ.get("LABELCLOCK_DBT", "v1")
        self.dbt_pid = os.getpid()
        if self.dbt_version == "v2":
            dbt_v2.create_database(Path(self.profile["path"]))

        package = folder / "dbt_packages" / "labelclock"
        if not package.exists():
            package.mkdir(parents=True)
            for part in PACKAGE_PARTS:
                (package / part).symlink_to(REPOSITORY / part)
        self.file("packages.yml", {"packages": [{"local": str(REPOSITORY)}]})

    def file(self, path: str, content: str | Row) -> None:
        target = self.folder / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(content if isinstance(content, str) else yaml.safe_dump(content, sort_keys=False))

    def write(self, table: str, types: Mapping[str, str], rows: Sequence[Sequence[object]]) -> None:
        self.tables.add(table)
        self.engine.write(f"{self.schema}.{table}", types, rows)

    def table(self, table: str, given: str | pd.DataFrame, **types: str) -> Row:
        """Writes CSV text or a frame as a source, and returns a declaration that maps each column to its own name."""
        if not isinstance(given, str) and self.engine.name == "duckdb" and len(given) > 2000:
            given.to_parquet(path := self.folder / f"{table}.parquet", index=False)
            self.tables.add(table)
            self.engine.replace(f"{self.schema}.{table}", f"from '{path}'")
            return {"source": ["raw", table]} | {name: name for name in given}
        text = given if isinstance(given, str) else given.to_csv(index=False, date_format="%Y-%m-%d %H:%M:%S")
        header, *rows = csv.reader(line.strip() for line in text.strip().splitlines())
        columns = {name: types.get(name, default_type(name)) for name in header}
        self.write(table, columns, [[cell or None for cell in row] for row in rows])
        return {"source": ["raw", table]} | {name: name for name in header}

    def save(self) -> None:
        declared = {
            "labelclock_predictions": self.sets,
            "labelclock_outcomes": self.feeds,
            "labelclock_labels": self.labels,
        }
        project = {"name": "shop", "profile": "shop", "vars": {k: v for k, v in declared.items() if v} | self.vars}
        self.file("dbt_project.yml", project | {"flags": {"send_anonymous_usage_stats": False}} | self.config)
        self.file("profiles.yml", {"shop": {"target": self.target, "outputs": {self.target: self.profile}}})
        tables = [{"name": table} for table in sorted(self.tables)]
        self.file("models/sources.yml", {"sources": [{"name": "raw", "schema": self.schema, "tables": tables}]})

    def attempt(self, *command: str) -> Run:
        self.save()
        hide_unselected(self.folder, command)
        if self.dbt_version == "v2":
            return self.run_v2(command, {})
        places = ["--project-dir", str(self.folder), "--profiles-dir", str(self.folder), "--no-use-colors"]
        # The manifest and the debug log take a third of a small run's time.
        places += [
            "--log-level-file",
            "none",
            *([] if {"docs", "--write-json"} & set(command) else ["--no-write-json"]),
        ]
        is_own_database = self.profile.get("path") == self.engine.profile().get("path") and "attach" not in self.profile
        (self.engine.open_database if is_own_database else self.engine.close_database)()
        with redirect_stdout(io.StringIO()) as output:
            outcome = dbtRunner(callbacks=self.listeners).invoke(
                [*command, *places, "--log-path", str(self.folder / "logs")]
            )
        results: list[Any] = [result for result in getattr(outcome.result, "results", []) if hasattr(result, "node")]
        results = [result for result in results if result.node.resource_type != "operation"]
        return Run(
            ok=outcome.success,
            # Spark's stack traces would push the message out of a failure's excerpt.
            output=re.sub(r"\n\s+at \S+\(.*", "", f"{output.getvalue()}\n{outcome.exception or ''}"),
            statuses={result.node.name: str(result.status) for result in results},
            seconds={result.node.name: result.execution_time for result in results},
        )

    def run_v2(self, command: Sequence[str], environment: Mapping[str, str]) -> Run:
        self.engine.close_database()
        results = self.folder / "target" / "run_results.json"
        # `dbt retry` reads the previous results, so they cannot be deleted first.
        previous_results = results.read_text() if results.exists() else None
        arguments = [*command, *(["--log-format", "json"] if self.listeners else [])]
        # dbt v2 does not apply the profile's TimeZone to its connections.
        with dbt_v2.start_process(self.folder, arguments, {"TZ": SESSION_ZONE, **environment}) as process:
            self.dbt_pid = process.pid
            output = dbt_v2.read_output(process, self.listeners)
        self.dbt_pid = os.getpid()
        current_results = results.read_text() if results.exists() else None
        # On a full disk the file is truncated.
        is_new = current_results != previous_results and is_json(current_results or "")
        return parse_run(process.returncode == 0, output, current_results if is_new else None)

    def dbt(self, *command: str) -> Run:
        run = self.attempt(*command)
        assert run.ok, run.output[-6000:]
        return run

    def spawn(self, *command: str, **environment: str) -> Run:
        """Runs dbt in a process of its own, as a user does."""
        self.save()
        self.engine.close_database()
        hide_unselected(self.folder, ())
        if self.dbt_version == "v2":
            run = self.run_v2(command, environment)
            assert run.ok, run.output[-6000:]
            return run
        results = self.folder / "target" / "run_results.json"
        results.unlink(missing_ok=True)
        line = [sys.executable, "-m", "dbt.cli.main", *command]
        done = subprocess.run(line, cwd=self.folder, env=os.environ | environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-6000:] + done.stderr
        return parse_run(True, done.stdout, results.read_text() if results.exists() else None)

    def refusal(self, *command: str) -> str:
        run = self.attempt(*command)
        assert not run.ok, run.output[-6000:]
        return run.output

    def load(self) -> Run:
        return self.dbt("run", "--select", "+labelclock__labels")

    def query(self, sql: str) -> list[Row]:
        """`{marts}` and `{intermediate}` stand for the package's schemas, and `{own}` for the project's."""
        for name, schema in {"marts": self.marts, "intermediate": self.intermediate, "own": self.schema}.items():
            sql = sql.replace(f"{{{name}}}", schema)
        return self.engine.query(sql)

    def compiled(self, node: str) -> str:
        return next(self.folder.glob(f"target/compiled/**/{node}.sql")).read_text()

    def inline(self, sql: str) -> str:
        """Compiles SQL as if it were in a model of the user's."""
        for stale_file in self.folder.glob(V2_INLINE_FILES):
            stale_file.unlink()
        output = self.dbt("compile", "--quiet", "--inline", sql).output
        # With --quiet, dbt v2 does not print the compiled SQL.
        return next(self.folder.glob(V2_INLINE_FILES)).read_text() if self.dbt_version == "v2" else output

    def rows(self, mart: str, where: str = "true") -> list[Row]:
        schema = self.intermediate if mart in INTERMEDIATE_TABLES else self.marts
        return self.query(f"select * from {schema}.{mart} where {where}")

    def frame(self, mart: str, where: str = "true") -> pd.DataFrame:
        return pd.DataFrame(self.rows(mart, where))

    def select(self, **models: str) -> dict[str, list[Row]]:
        """Builds models of the user's own in one invocation, and returns their rows."""
        for name, sql in models.items():
            self.file(f"models/{name}.sql", "{{ config(materialized='table') }}" + sql)
        self.dbt("run", "--select", *models)
        found = {name: self.query(f"select * from {self.schema}.{name}") for name in models}
        for name in models:
            (self.folder / "models" / f"{name}.sql").unlink()
        return found


class ExistingProject(Project):
    """A copy of a project that has its own declarations, such as an example or this repository."""

    def __init__(self, folder: Path, original: Path, engine: str = "duckdb") -> None:
        super().__init__(folder, engine)
        if original == REPOSITORY:
            shutil.rmtree(folder / "dbt_packages")
            (folder / "packages.yml").unlink()
        # dbt v2 takes the directory of a symlink's target as the project directory.
        shutil.copy(original / "dbt_project.yml", folder)
        for part in PACKAGE_PARTS:
            if (original / part).is_dir():
                (folder / part).symlink_to(original / part)

    def save(self) -> None:
        name = yaml.safe_load((self.folder / "dbt_project.yml").read_text())["profile"]
        self.file("profiles.yml", {name: {"target": "main", "outputs": {"main": self.profile}}})


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except json.JSONDecodeError:
        return False
    return True


def parse_run(ok: bool, output: str, run_results: str | None) -> Run:
    results = json.loads(run_results)["results"] if run_results else []
    results = [result for result in results if "on-run-end" not in result["unique_id"]]
    # dbt v2 identifies the macro of a run-operation by its name alone.
    nodes = {result["unique_id"].split(".")[:3][-1]: result for result in results}
    return Run(
        ok=ok,
        output=output,
        statuses={name: result["status"] for name, result in nodes.items()},
        seconds={name: result["execution_time"] for name, result in nodes.items()},
    )


def default_type(column: str) -> str:
    kinds = {"timestamp": TIME_COLUMNS, "boolean": FLAG_COLUMNS, "double": NUMBER_COLUMNS}
    return next((kind for kind, names in kinds.items() if column in names), "varchar")

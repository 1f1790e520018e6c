"""The timings of one kind of credit on one size of input."""

import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from statistics import median

from harness.project import Project, Run
from harness.selection import LABELS_ALONE

from benchmarks import by_hand_sql, events

DAY = timedelta(days=1)
COLUMNS = "prediction_id, predicted_at, status, label, is_usable, outcome_count, outcome_value"


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


@dataclass
class Bench:
    folder: Path
    engine: str
    credit: str
    repeats: int
    memory_limit: str | None = None

    def __enter__(self) -> Bench:
        self.project = Project(self.folder / "project", self.engine)
        self.figures: dict[str, float] = {}
        if self.engine == "duckdb":
            settings = {"memory_limit": self.memory_limit} if self.memory_limit else {}
            self.project.profile |= {"keep_open": True, "settings": settings}
        return self

    def __exit__(self, *_: object) -> None:
        if self.engine != "duckdb":
            for schema in (self.project.intermediate, self.project.marts, self.project.schema):
                self.project.query(f"drop schema if exists {schema} cascade")
        for name in ("project", "baseline"):
            shutil.rmtree(self.folder / name, ignore_errors=True)

    def dbt(self, *command: str) -> Run:
        """Spark keeps one session for both sides, as a cluster would. Otherwise dbt starts cold."""
        return self.project.dbt(*command) if self.engine == "spark" else self.project.spawn(*command)

    def run_to_labels(self, name: str) -> float:
        before = self.project.engine.traffic()
        run = self.dbt("run", "--select", "+labelclock__labels")
        for kind, total in self.project.engine.traffic().items():
            self.figures[f"{name}, MB {kind}"] = (total - before[kind]) / 1e6
        return sum(run.seconds.values())

    def timed_query(self, sql: str, *, repeats: int = 1, limited: bool = True) -> float:
        if self.memory_limit and self.engine == "duckdb" and limited:
            sql = f"set memory_limit = '{self.memory_limit}'; {sql}"
        return min(seconds(lambda: self.project.query(sql)) for _ in range(repeats))

    def timed_table(self, name: str, select: str, *, limited: bool = True) -> float:
        times = []
        for _ in range(min(self.repeats, 2)):
            self.project.query(f"drop table if exists {name}")
            storage = "using parquet" if self.engine == "spark" else ""
            times.append(self.timed_query(f"create table {name} {storage} as {select}", limited=limited))
        return min(times)

    def loads(self, *, labels: int = 1, with_loaded_at: bool = True) -> None:
        events.declare(self.project, self.credit, labels=labels, with_loaded_at=with_loaded_at)
        self.timed_loads()

    def timed_loads(self) -> None:
        """A first load, then one run a day to the end of the year."""
        day = events.END - self.repeats * DAY
        self.project.vars["labelclock_cutoff"] = events.END
        events.deliver(self.project, self.folder, events.START, day)
        source_bytes = self.bytes_stored()
        self.figures["first load"] = self.run_to_labels("first load")
        self.figures["sources, MB"] = source_bytes / 1e6
        self.figures["ledgers and cache, MB"] = (self.bytes_stored() - source_bytes) / 1e6
        self.daily_runs()

    def daily_runs(self) -> None:
        day, daily, wall = events.END - self.repeats * DAY, [], []
        while day < events.END:
            events.deliver(self.project, self.folder, day, day + DAY)
            wall.append(seconds(lambda: daily.append(self.run_to_labels("daily run"))))
            day += DAY
        self.figures |= {"daily run": median(daily), "daily run, wall": median(wall)}

    def bytes_stored(self) -> int:
        if self.engine == "postgres":
            return int(self.project.query("select pg_database_size(current_database()) as size")[0]["size"])
        files = (
            self.folder.glob("spark/warehouse/**/*.parquet")
            if self.engine == "spark"
            else self.folder.glob("project/*.duckdb*")
        )
        return sum(file.stat().st_size for file in files)

    def rebuilds(self) -> None:
        """Times the peers, and stops if any gives other labels than ours."""
        select = by_hand_sql.rebuild(self.engine, self.project.schema, self.credit, events.END)
        self.figures["rebuild in SQL"] = self.timed_table("{own}.by_hand", select, limited=False)
        results = ["{own}.by_hand"]
        if self.engine == "duckdb":
            from benchmarks import by_hand_polars

            target = self.project.folder / "polars.parquet"
            self.figures["rebuild in Polars"] = min(
                seconds(lambda: by_hand_polars.rebuild(self.folder, self.credit, events.END, target)) for _ in range(2)
            )
            results.append(f"'{target}'")
        ours = self.project.query(by_hand_sql.digest("{marts}.labels"))
        for result in results:
            if self.project.query(by_hand_sql.digest(result)) != ours:
                raise SystemExit(f"{result} and labelclock give different labels for credit: {self.credit}")

    def past_cutoff(self) -> None:
        self.project.file("models/past.sql", f"{{{{ labelclock.labels_as_of('{events.PAST_CUTOFF}') }}}}")
        self.dbt("run", "--select", "past")
        by_hand = by_hand_sql.rebuild(self.engine, self.project.schema, self.credit, events.PAST_CUTOFF)
        answers = []
        for name, relation in {"past cutoff": "{own}.past", "past cutoff by hand": f"({by_hand}) as by_hand"}.items():
            query = f"select count(*) as row_count, sum(label) as positives from {relation}"
            answers.append(self.project.query(query))
            self.figures[name] = self.timed_query(query, repeats=self.repeats)
        (self.project.folder / "models/past.sql").unlink()
        if answers[0] != answers[1]:
            raise SystemExit(f"The past cutoff differs for credit: {self.credit}: {answers}")

    def export(self) -> None:
        self.figures["export of training_set"] = self.timed_table(
            "{own}.export", f"select {COLUMNS} from {{marts}}.labels where is_usable and label_name = 'label_0'"
        )

    def build(self) -> None:
        runs: list[Run] = []
        self.figures["dbt build, wall"] = seconds(lambda: runs.append(self.dbt("build", *LABELS_ALONE)))
        guards = {name: time for name, time in runs[0].seconds.items() if runs[0].statuses[name] != "success"}
        self.figures["guards"] = sum(guards.values())
        self.figures |= {f"  {name.removeprefix('labelclock__')}": time for name, time in guards.items() if time > 0.25}

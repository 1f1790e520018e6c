"""A simulated year of predictions and outcomes, as Parquet files and as a project's sources."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

import duckdb
from harness.project import Project

START = datetime(2025, 1, 1)
END = START + timedelta(days=365)
PAST_CUTOFF = datetime(2025, 10, 1)
HORIZON_DAYS, GRACE_DAYS = 30, 7
CREDITS = ["linked", "last", "every"]
TABLES = ["predictions", "outcomes"]


def generate(folder: Path, count: int, scenario: str) -> None:
    """The busiest of count/10 entities has about 1% of the rows. With one hot key, each row has an outcome.

    A fifth of the retractions take up to a year, so that they reach cohorts of every age.
    """
    entities = 1 if scenario == "hot-key" else count // 10
    share = {"hot-key": 1.0, "half-positive": 0.5}.get(scenario, 0.05)
    revisions = 100 if scenario == "long-chains" else 1
    with duckdb.connect() as connection:
        connection.execute(f"""
            create macro draw(id, salt) as hash(hash(id) // 7 + salt) / pow(2, 64);
            create macro later(moment, days) as moment + to_microseconds(cast(days * 86400e6 as bigint));

            create view predictions as
            select
                id,
                cast(floor({entities} * pow(draw(id, 1), 3)) as bigint) as entity,
                later(timestamp '{START}', id * 365.0 / {count}) as predicted_at,
                draw(id, 2) as score,
                predicted_at as loaded_at
            from range({count}) as ids (id);

            create view first_versions as
            select
                id, id as prediction_id, entity, 'confirmed' as state, round(100 * draw(id, 3), 2) as value,
                later(predicted_at, -10 * ln(1 - draw(id, 4))) as occurred_at,
                later(occurred_at, -2 * ln(1 - draw(id, 5))) as observed_at
            from predictions
            where draw(id, 6) < {share};

            copy predictions to '{folder}/predictions.parquet';
            copy (
                select *, observed_at as loaded_at
                from (
                    from first_versions
                    union all
                    select first_versions.* replace (
                        if(step % 2 = 0, 'retracted', 'confirmed') as state,
                        later(observed_at, 1 + if(draw(id, 9) < 0.2, 365, 20) * draw(id, 7) + step / 10) as observed_at
                    )
                    from first_versions, range({revisions}) as steps (step)
                    where draw(id, 8) < 0.1
                )
                where observed_at < timestamp '{END}'
                order by observed_at
            ) to '{folder}/outcomes.parquet';
        """)


def declare(project: Project, credit: str, *, labels: int = 1, with_loaded_at: bool = True) -> None:
    shared = {"id": "id", "entity": "entity"} | ({"loaded_at": "loaded_at"} if with_loaded_at else {})
    project.tables.update(TABLES)
    project.sets["scores"] = shared | {
        "source": ["raw", "predictions"],
        "predicted_at": "predicted_at",
        "score": "score",
    }
    project.feeds["events"] = (
        shared
        | {"source": ["raw", "outcomes"], "history": "complete", "watched_since": START}
        | {key: key for key in ["prediction_id", "state", "value", "occurred_at", "observed_at"]}
    )
    for number in range(labels):
        project.labels[f"label_{number}"] = {
            "predictions": "scores",
            "outcomes": "events",
            "positive": ["events"],
            "horizon": f"{HORIZON_DAYS + number} days",
            "grace": f"{GRACE_DAYS} days",
            "silence": "negative",
            "credit": credit,
            "recurs": True,
        }


def deliver(project: Project, folder: Path, since: datetime, until: datetime, tables: Sequence[str] = TABLES) -> None:
    """Appends the rows that arrived in [since, until) to the project's sources."""
    for table in tables:
        path, target = folder / f"{table}.parquet", f"{project.schema}.{table}"
        arrived = f"where loaded_at >= '{since}' and loaded_at < '{until}'"
        if project.engine.name == "postgres":
            copy_to_postgres(project, target, f"from '{path}' {arrived}", is_first=since == START)
            continue
        rows = f"select * from parquet.`{path}`" if project.engine.name == "spark" else f"select * from '{path}'"
        if since == START:
            project.engine.replace(target, f"{rows} {arrived}")
        else:
            project.query(f"insert into {target} {rows} {arrived}")


def copy_to_postgres(project: Project, target: str, select: str, *, is_first: bool) -> None:
    import psycopg2

    rows, staged = duckdb.sql(select), project.folder / "rows.csv"
    assert rows is not None
    if is_first:
        kinds = zip(rows.columns, (str(kind).lower() for kind in rows.types), strict=True)
        project.engine.write(target, dict(kinds), [])
    rows.write_csv(str(staged), header=False)
    with psycopg2.connect() as connection, connection.cursor() as cursor, staged.open() as text:
        cursor.copy_expert(f"copy {target} from stdin (format csv)", text)
        cursor.execute(f"analyze {target}")
    staged.unlink()

"""Direct access to each engine, to set up sources and read results. No connection is in UTC."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, ClassVar

import duckdb

Row = dict[str, Any]
SESSION_ZONE = "America/Los_Angeles"
# On a few rows, Spark spends its time compiling and planning again.
TINY_INPUT_SETTINGS = {
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.maxPlanStringLength": "0",
    "spark.sql.ui.explainMode": "simple",
    "spark.driver.defaultJavaOptions": "-XX:+UseParallelGC -XX:ReservedCodeCacheSize=512m",
}


class Engine(ABC):
    name: ClassVar[str]
    type_names: ClassVar[Mapping[str, str]] = {}
    no_transaction_settings: ClassVar[Mapping[str, bool]] = {}

    def __init__(self, folder: Path, schema: str) -> None:
        self.folder = folder
        self.schema = schema

    @abstractmethod
    def profile(self) -> Row: ...

    @abstractmethod
    def query(self, sql: str) -> list[Row]: ...

    def open_database(self) -> None:  # noqa: B027
        """Prepares a dbt invocation in this process."""

    def close_database(self) -> None:  # noqa: B027
        """Lets another process open the database."""

    def traffic(self) -> dict[str, int]:
        """The bytes moved so far, where the engine counts them."""
        return {}

    def quote(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def literal(self, value: object) -> str:
        return "null" if value is None else "'" + str(value).replace("'", "''") + "'"

    def write(self, table: str, types: Mapping[str, str], rows: Sequence[Sequence[object]]) -> None:
        """Replaces a table. Types are named as in DuckDB."""
        casts = ", ".join(
            f"cast(c{place} as {self.type_names.get(kind, kind)}) as {self.quote(name)}"
            for place, (name, kind) in enumerate(types.items())
        )
        values = ", ".join("(" + ", ".join(map(self.literal, row)) + ")" for row in rows or [[None] * len(types)])
        names = ", ".join(f"c{place}" for place in range(len(types)))
        self.replace(table, f"select {casts} from (values {values}) as given ({names}) where {bool(rows)}")

    def replace(self, table: str, select: str) -> None:
        self.query(f"create schema if not exists {table.split('.')[0]}")
        self.query(f"drop table if exists {table} cascade")
        self.query(f"create table {table} as {select}")

    def keep_rows(self, table: str, condition: str) -> None:
        self.query(f"delete from {table} where not coalesce({condition}, false)")


class DuckDB(Engine):
    name = "duckdb"
    no_transaction_settings: ClassVar = {"disable_transactions": True}
    open_databases: ClassVar[dict[Path, duckdb.DuckDBPyConnection]] = {}

    def profile(self) -> Row:
        return {
            "type": "duckdb",
            "path": str(self.folder / "shop.duckdb"),
            "schema": self.schema,
            "keep_open": False,
            "settings": {"TimeZone": SESSION_ZONE},
        }

    def open_database(self) -> None:
        """Opening the file for each node and query is a third of a small test, so one connection holds it open."""
        # A benchmark must start each query cold.
        if "PYTEST_VERSION" in os.environ and self.folder not in self.open_databases:
            self.close_database()
            self.open_databases[self.folder] = duckdb.connect(self.folder / "shop.duckdb")

    def close_database(self) -> None:
        while self.open_databases:
            self.open_databases.popitem()[1].close()

    def replace(self, table: str, select: str) -> None:
        self.query(f"create schema if not exists {table.split('.')[0]}; create or replace table {table} as {select}")

    def query(self, sql: str) -> list[Row]:
        self.open_database()
        with duckdb.connect(self.folder / "shop.duckdb") as connection:
            connection.execute(f"set TimeZone = '{SESSION_ZONE}'")
            return as_rows(connection.execute(sql))


class Postgres(Engine):
    name = "postgres"
    no_transaction_settings: ClassVar = {"autocommit": True}
    type_names: ClassVar = {"double": "double precision"}

    def __init__(self, folder: Path, schema: str) -> None:
        super().__init__(folder, schema)
        os.environ["PGTZ"] = SESSION_ZONE

    def profile(self) -> Row:
        return {
            "type": "postgres",
            "host": os.environ["PGHOST"],
            "port": int(os.environ["PGPORT"]),
            "user": os.environ["PGUSER"],
            "password": os.environ["PGPASSWORD"],
            "dbname": os.environ["PGDATABASE"],
            "schema": self.schema,
        }

    def query(self, sql: str) -> list[Row]:
        import psycopg2

        with closing(psycopg2.connect()) as connection, connection, connection.cursor() as cursor:
            cursor.execute(sql)
            return as_rows(cursor)


class Spark(Engine):
    """Shares one session with dbt, which runs in this process."""

    name = "spark"
    type_names: ClassVar = {"varchar": "string", "timestamp": "timestamp_ntz", "timestamptz": "timestamp"}
    settings: ClassVar[dict[str, str]] = {}
    metastore: ClassVar[str] = "memory:metastore"

    def __init__(self, folder: Path, schema: str) -> None:
        super().__init__(folder, schema)
        if not self.settings:
            home = (folder.parent if self.metastore.startswith("memory") else folder) / "spark"
            self.settings.update(
                {
                    "spark.master": os.environ.get("LABELCLOCK_SPARK_MASTER", "local[2]"),
                    "spark.driver.host": "127.0.0.1",
                    "spark.driver.bindAddress": "127.0.0.1",
                    "spark.driver.memory": "6g",
                    "spark.driver.extraJavaOptions": f"-Dderby.system.home={home}",
                    "spark.hadoop.javax.jdo.option.ConnectionURL": f"jdbc:derby:{self.metastore};create=true",
                    # Spark does not count the bytes of vectored reads.
                    "spark.hadoop.parquet.hadoop.vectored.io.enabled": "false",
                    "spark.ui.enabled": "false",
                    "spark.ui.showConsoleProgress": "false",
                    "spark.log.level": "OFF",
                    "spark.sql.warehouse.dir": str(home / "warehouse"),
                    "spark.sql.ansi.enabled": "true",
                    "spark.sql.session.timeZone": SESSION_ZONE,
                    "spark.sql.shuffle.partitions": "2",
                }
                | (TINY_INPUT_SETTINGS if "PYTEST_VERSION" in os.environ else {})
            )

    def profile(self) -> Row:
        return {
            "type": "spark",
            "method": "session",
            "host": "localhost",
            "schema": self.schema,
            "server_side_parameters": dict(self.settings),
        }

    def session(self) -> Any:
        from pyspark.sql import SparkSession

        return SparkSession.builder.enableHiveSupport().config(map=dict(self.settings)).getOrCreate()

    def query(self, sql: str) -> list[Row]:
        return [row.asDict() for row in self.session().sql(sql).collect()]

    def traffic(self) -> dict[str, int]:
        context = self.session().sparkContext._jsc.sc()
        context.listenerBus().waitUntilEmpty()
        driver = context.statusStore().executorSummary("driver")
        return {"read": driver.totalInputBytes(), "shuffled": driver.totalShuffleWrite()}

    def quote(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def literal(self, value: object) -> str:
        if value is None:
            return "null"
        return "'" + str(value).replace("\\", "\\\\").replace("'", "\\'").replace("{", "\\u007B") + "'"

    def replace(self, table: str, select: str) -> None:
        self.query(f"create schema if not exists {table.split('.')[0]}")
        self.query(f"drop table if exists {table}")
        self.query(f"create table {table} using parquet as {select}")

    def keep_rows(self, table: str, condition: str) -> None:
        self.replace(f"{table}_kept", f"select * from {table} where {condition}")
        self.query(f"insert overwrite {table} select * from {table}_kept")


def as_rows(cursor: Any) -> list[Row]:
    if not cursor.description:
        return []
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


ENGINES: dict[str, type[Engine]] = {engine.name: engine for engine in (DuckDB, Postgres, Spark)}

"""Runs dbt v2, which is a native executable, as a subprocess."""

import json
import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import duckdb

INSTALL_DIRECTORY = Path(__file__).parents[2] / ".venv-dbt-v2"
# The libduckdb that dbt v2 loads cannot open the storage format that Python's duckdb writes by default.
STORAGE_VERSION = "v1.5.0"


def create_database(path: Path) -> None:
    """Creates a DuckDB file that both libraries can open. A file keeps the storage version that it was created with."""
    if not path.exists():
        duckdb.connect(path, config={"storage_compatibility_version": STORAGE_VERSION}).close()


def start_process(directory: Path, arguments: Sequence[str], environment: Mapping[str, str]) -> subprocess.Popen[str]:
    executable = os.environ.get("LABELCLOCK_DBT_V2", str(INSTALL_DIRECTORY / "bin/dbt"))
    defaults = {
        "ADBC_DRIVER_PATH": str(INSTALL_DIRECTORY / "adbc"),
        "DBT_DISABLE_VERSION_CHECK": "1",
        "DO_NOT_TRACK": "1",
        "NO_COLOR": "1",
    }
    return subprocess.Popen(
        [executable, *arguments],
        cwd=directory,
        env=defaults | dict(os.environ) | {"RUST_BACKTRACE": "0"} | dict(environment),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # Keeps SIGXFSZ ignored, so that a write past RLIMIT_FSIZE fails as on a full disk.
        restore_signals=False,
    )


def read_output(process: subprocess.Popen[str], listeners: Sequence[Callable[[Any], None]]) -> str:
    """Passes each event of `--log-format json` to `listeners` as it arrives, in the shape of a dbt 1 event."""
    assert process.stdout
    lines = []
    for line in process.stdout:
        if listeners and line.startswith('{"data"'):
            event = json.loads(line, object_hook=lambda fields: SimpleNamespace(**fields))
            for listener in listeners:
                listener(event)
            line = f"{event.info.msg}\n"
        lines.append(line)
    return "".join(lines)

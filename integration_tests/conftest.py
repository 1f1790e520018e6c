import functools
import gc
import os
from pathlib import Path

import parsedatetime
import pytest
from dbt.context import base
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients.jinja import MacroFuzzEnvironment
from dbt_common.tests import enable_test_caching
from harness.engines import ENGINES
from harness.project import Project

os.environ["DO_NOT_TRACK"] = "1"
# dbt then parses each macro once for the whole suite.
enable_test_caching()
# Each dbt invocation would compile the same templates again.
compile_template = MacroFuzzEnvironment.compile
compiled = {}


def compile_once(environment, source, *arguments, **options):
    key = (type(environment), source)
    if key not in compiled:
        compiled[key] = compile_template(environment, source, *arguments, **options)
    return compiled[key]


MacroFuzzEnvironment.compile = compile_once
# dbt calls inspect.stack() for each behavior flag, only to name its module. Under pytest that takes seconds.
BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
# agate compiles the same date patterns again for each query result.
parsedatetime.Constants = functools.cache(parsedatetime.Constants)
# dbt lists the same modules again for each node.
base.get_context_modules = functools.cache(base.get_context_modules)
# dbt makes many small objects, and collecting them at the default pace is slow.
gc.set_threshold(200_000)


def pytest_addoption(parser):
    parser.addoption("--engine", default="duckdb", choices=sorted(ENGINES))
    parser.addoption("--slow", action="store_true", help="also run the tests that take minutes on this engine")
    parser.addoption("--dbt", default="v1", choices=["v1", "v2"], help="the major version of dbt that runs the tests")


def pytest_configure(config):
    if config.getoption("dbt") == "v2" and config.getoption("engine") != "duckdb":
        raise pytest.UsageError("--dbt=v2 supports only --engine=duckdb")
    os.environ["LABELCLOCK_DBT"] = config.getoption("dbt")


def pytest_collection_modifyitems(config, items):
    """Tests that never reach SQL, or need DuckDB's file readers, run on DuckDB alone."""
    engine = config.getoption("engine")
    items[:] = [item for item in items if engine in engines_of(item)]
    dbt_version = config.getoption("dbt")
    items[:] = [item for item in items if all(dbt_version in mark.args for mark in item.iter_markers("requires_dbt"))]
    if not config.getoption("slow"):
        items[:] = [item for item in items if not any(engine in mark.args for mark in item.iter_markers("slow_on"))]


def engines_of(item):
    marker = item.get_closest_marker("engines")
    return marker.args if marker else ENGINES


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("LABELCLOCK_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def new_project(request, tmp_path_factory):
    return lambda: Project(tmp_path_factory.mktemp("project"), request.config.getoption("engine"))


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture(scope="session")
def data_folder():
    if not os.environ.get("LABELCLOCK_DATA"):
        pytest.skip("LABELCLOCK_DATA does not name the folder of real data")
    return Path(os.environ["LABELCLOCK_DATA"]).resolve()

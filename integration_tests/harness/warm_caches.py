"""Importing this compiles every macro, so that the processes forked afterwards need not."""

import tempfile
from pathlib import Path

from dbt.cli.main import dbtRunner
from dbt.contracts.graph.manifest import Manifest
from dbt_common.clients.jinja import template_cache

from harness.project import Project
from harness.small import declare


def compile_macros(directory: Path) -> None:
    project = declare(Project(directory))
    project.engine.close_database()
    project.save()
    manifest = dbtRunner().invoke(
        ["parse", "--quiet", "--project-dir", str(directory), "--profiles-dir", str(directory)]
    )
    assert isinstance(manifest.result, Manifest)
    for macro in manifest.result.macros.values():
        template_cache.get_node_template(macro)


with tempfile.TemporaryDirectory() as name:
    compile_macros(Path(name))

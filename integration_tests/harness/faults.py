"""Faults that are injected into a run by overriding dbt's run_query."""

from harness.project import Project


def inject_fault(project: Project, query_text: str, action: str) -> None:
    """Runs the Jinja `action` before each query that contains `query_text`."""
    body = f'{{% do {action} if "{query_text}" in query %}}{{% do return(dbt.run_query(query)) %}}'
    project.file("macros/fault.sql", f"{{% macro run_query(query) %}}{body}{{% endmacro %}}")


def remove_fault(project: Project) -> None:
    (project.folder / "macros/fault.sql").unlink()

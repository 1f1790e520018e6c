"""Sets the drawn boards into `page.html.jinja`."""

import json
from pathlib import Path

from boards import HOME, Boards
from dbt_charts.core.render.controls import controls_stylesheet, page_runtime_source
from jinja2 import Environment, FileSystemLoader, StrictUndefined

# These fail on what the figures say, and not because the figures may be wrong.
JUDGEMENTS = {"labelclock__no_guardrail_is_breached", "labelclock__launch_gate"}
OPTIONAL_BOARDS = {"proxies": "proxy_audit", "propensities": "position_propensities"}


def failed_nodes(project: Path) -> list[str]:
    """The package's models and tests that failed in the last dbt command."""
    path = project / "target" / "run_results.json"
    results = json.loads(path.read_bytes())["results"] if path.exists() else []
    failed = [result["unique_id"].split(".") for result in results if result["status"] in ("error", "fail")]
    return sorted(parts[2] for parts in failed if parts[1] == "labelclock" and parts[2] not in JUDGEMENTS)


def list_disabled_boards(project: Path) -> list[str]:
    """The boards whose model is not built, since no declaration asks for it."""
    nodes = json.loads((project / "target" / "manifest.json").read_bytes())["nodes"]
    return [board for board, model in OPTIONAL_BOARDS.items() if f"model.labelclock.labelclock__{model}" not in nodes]


def render_page(boards: Boards, title: str, failed: list[str], disabled_boards: list[str]) -> str:
    templates = Environment(
        loader=FileSystemLoader(HOME), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return templates.get_template("page.html.jinja").render(
        title=title,
        labels=boards.rows("labels"),
        cutoffs=[row["cutoff"][:19] for row in boards.rows("cutoffs")],
        failed=failed,
        is_stale=bool(boards.rows("later_loads")),
        stalled=[row["feed_name"] for row in boards.rows("stalled_feeds")],
        boards=boards,
        disabled_boards=disabled_boards,
        # What dbt-charts puts on its own pages, for tooltips and for sorting and paging tables.
        library_styles=controls_stylesheet(),
        library_script=page_runtime_source(),
    )

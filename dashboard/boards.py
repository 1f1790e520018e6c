"""Runs the boards in `charts/` against a dbt project, through dbt-charts."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dbt_charts.agent_api import ProjectSession, QueryBoardResult
from dbt_charts.cli.filesystem_project import FilesystemProject

HOME = Path(__file__).resolve().parent
FONT_FACE = re.compile(r"@font-face \{[^}]*\}")
MOST_ROWS = 1000  # dbt-charts returns no more from a bare query.


class BoardError(Exception):
    pass


class Boards:
    def __init__(self, session: ProjectSession) -> None:
        self.session = session
        self.fonts: set[str] = set()

    def query(self, board: str, query: str, variables: dict[str, str], limit: int) -> QueryBoardResult:
        result = self.session.query_board(query, HOME / "charts" / f"{board}.yml", vars=variables, limit=limit)
        if not result.success:
            raise BoardError("\n".join(result.errors))
        return result

    def rows(self, query: str) -> list[dict[str, Any]]:
        """The rows of a query in `outline.yml`."""
        result = self.query("outline", query, {}, MOST_ROWS)
        if result.truncated:
            raise BoardError(f"The page holds at most {MOST_ROWS} {query}.")
        return result.data

    def draw(self, name: str, **variables: str) -> str | None:
        """A board as SVG, or None if its query `shown` is empty. Its fonts go to `fonts`, to be embedded once."""
        # Asked first, since dbt-charts refuses a layered chart without rows.
        if not self.query(name, "shown", variables, 1).data:
            return None
        board = self.session.project.path(f"charts/{name}.yml").read_board()
        result = self.session.render_board(board, variables=variables, format="svg", standalone=True, use_cache=False)
        errors = [*result.validation_errors, *result.chart_errors, *filter(None, [result.board_error])]
        if errors or not isinstance(result.data, str):
            raise BoardError("\n".join(f"{name}: {error.message}" for error in errors))
        styles, end, drawing = result.data.partition("</style>")
        self.fonts.update(FONT_FACE.findall(styles))
        return FONT_FACE.sub("", styles) + end + drawing


@contextmanager
def open_boards(dbt_project: Path) -> Iterator[Boards]:
    # A session without a cache, so that no page shows the numbers of an earlier build.
    with ProjectSession.from_project(FilesystemProject(HOME, dbt_project), cache=None) as session:
        yield Boards(session)

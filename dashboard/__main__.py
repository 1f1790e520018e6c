"""Writes a labelclock project's monitoring tables as one HTML file. Run `dbt build` first."""

import argparse
import os
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(prog="python dbt_packages/labelclock/dashboard", description=__doc__)
    parser.add_argument("--project-dir", type=Path, default=os.environ.get("DBT_PROJECT_DIR", "."), help="as in dbt")
    parser.add_argument("--profiles-dir", type=Path, help="as in dbt")
    parser.add_argument("--target", help="as in dbt: the target that you last ran dbt on")
    parser.add_argument("--output", type=Path, help="default: target/dashboard.html in the project")
    parser.add_argument("--title", default="labelclock", help="the page's heading")
    options = parser.parse_args()
    project = options.project_dir.resolve()
    output = (options.output or project / "target" / "dashboard.html").resolve()
    if not (project / "dbt_project.yml").is_file():
        sys.exit(f"{project} has no dbt_project.yml. Run this in your dbt project, or give --project-dir.")

    # dbt-charts reads these as dbt does.
    os.environ["DO_NOT_TRACK"] = "1"
    if options.target:
        os.environ["DBT_TARGET"] = options.target
    if options.profiles_dir:
        os.environ["DBT_PROFILES_DIR"] = str(options.profiles_dir.resolve())

    try:
        from boards import BoardError, open_boards
        from page import failed_nodes, list_disabled_boards, render_page
    except ModuleNotFoundError as missing:
        requirements = Path(__file__).parent.parent / "requirements-dashboard.txt"
        sys.exit(f"The dashboard needs {missing.name}. Run: pip install -r {requirements}")

    try:
        with open_boards(project) as boards:
            page = render_page(boards, options.title, failed_nodes(project), list_disabled_boards(project))
    except BoardError as error:
        sys.exit(f"{error}\nNo page was written. Has `dbt build` made the monitoring tables on this target?")
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(page, encoding="utf-8")
    print(f"Wrote {output}")


if __name__ == "__main__":
    main()

"""Most tests end at the labels, and parsing the rest of the package would double their time."""

from collections.abc import Sequence
from pathlib import Path

LATER_FOLDERS = ["monitoring", "training", "review"]
LABELS_ALONE = ("--exclude", *(f"tag:labelclock_{name}" for name in LATER_FOLDERS))


def hide_unselected(project: Path, command: Sequence[str]) -> None:
    package = project / "dbt_packages/labelclock"
    if not (package / "models").is_symlink():
        return
    folders = [f"{top}/{name}/" for top in ("models", "tests") for name in LATER_FOLDERS]
    later = [path.stem for folder in folders for path in package.glob(f"{folder}**/*.sql")]
    later += [f"tag:labelclock_{name}" for name in [*LATER_FOLDERS, "guardrail", "launch_gate"]]
    named = str([command, *(path.read_text() for path in project.glob("models/*.sql"))])
    is_narrow = bool({"--select", "--inline"} & set(command)) and not any(name in named for name in later)
    hidden = folders if is_narrow or set(LABELS_ALONE) <= set(command) else []
    (package / ".dbtignore").write_text("\n".join(hidden))
    # The analyses refer to hidden models, and dbt v2 does not apply .dbtignore to analyses.
    (package / "analyses").unlink(missing_ok=True)
    if not hidden:
        (package / "analyses").symlink_to((package / "models").readlink().with_name("analyses"))

"""Finds one model's error in the output of a run in which many models fail."""

import re

from harness.project import Run


def get_model_error(run: Run, model: str) -> str:
    assert run.statuses[model] == "error"
    messages = re.split(r"(?i)\[error\]", run.output)[1:]
    return "\n".join(message for message in messages if f"/{model}.sql" in message)

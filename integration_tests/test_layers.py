"""The macro directories form the layers that docs/architecture.md lists."""

import re

import pytest
from harness.project import REPOSITORY

pytestmark = pytest.mark.engines("duckdb")
LAYERS = re.findall(r"(?m)^\| `macros/(\w+)`", (REPOSITORY / "docs/architecture.md").read_text())
SOURCES = {
    directory.name: "".join(path.read_text() for path in directory.rglob("*.sql"))
    for directory in (REPOSITORY / "macros").iterdir()
}


def find_upward_calls(sources):
    layer_by_macro = {name: layer for layer, text in sources.items() for name in re.findall(r"macro (\w+)\(", text)}
    return {
        (layer, name)
        for layer, text in sources.items()
        for name in re.findall(r"\blabelclock\.(\w+)", text)
        if LAYERS.index(layer_by_macro.get(name, layer)) > LAYERS.index(layer)
    }


def test_each_directory_calls_only_the_layers_above_it():
    assert sorted(LAYERS) == sorted(SOURCES)
    assert find_upward_calls(SOURCES) == set()


def test_the_guards_call_nothing_of_the_evaluator():
    evaluator = "".join(SOURCES[layer] for layer in ("status", "evidence", "history"))
    guards = SOURCES["guards"] + "".join(path.read_text() for path in (REPOSITORY / "tests/guards").iterdir())
    assert set(re.findall(r"macro (\w+)\(", evaluator)) & set(re.findall(r"\blabelclock\.(\w+)", guards)) == set()


def test_an_upward_call_is_found():
    faulty = SOURCES | {"storage": SOURCES["storage"] + "{{ labelclock.labels_as_of() }}"}
    assert find_upward_calls(faulty) == {("storage", "labels_as_of")}

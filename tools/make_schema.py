"""Writes the JSON Schema of the declarations from the package's own list of keys, with the manual's words."""

import json
import re
import sys
from pathlib import Path
from typing import Any

from jinja2 import Environment

REPOSITORY = Path(__file__).parents[1]
Json = dict[str, Any]
VARS = {
    "predictions": "prediction set",
    "outcomes": "outcome feed",
    "labels": "label",
    "calendars": "calendar",
    "scores": "score",
    "guardrails": "guardrail",
    "rewards": "reward",
    "policies": "policy",
}
TEXT, FLAG, NUMBER = {"type": "string"}, {"type": "boolean"}, {"type": "number"}
SCALAR, WORD = {"type": ["string", "number", "boolean"]}, {"type": ["string", "integer"]}
DURATION = TEXT | {"pattern": "^ *[0-9]+ *(second|minute|hour|day|(business|working) day|week|month|year)s? *$"}


def one_or_many(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "array", "items": schema}]}


KINDS: dict[str, Json] = dict.fromkeys(["name", "text", "zone", "time"], TEXT) | {
    "model": one_or_many(TEXT),
    "source": {"type": "array", "items": TEXT, "minItems": 2, "maxItems": 2},
    "names": one_or_many(TEXT),
    "expression": SCALAR,
    "expressions": one_or_many(SCALAR),
    "slices": one_or_many({"type": ["string", "object"]}),
    "version": WORD,
    "versions": one_or_many(WORD),
    "types": one_or_many(WORD),
    "duration": DURATION,
    "days": one_or_many(DURATION),
    "clock": {"anyOf": [one_or_many(DURATION), {"type": "object", "required": ["by", "when", "else"]}]},
    "number": NUMBER,
    "share": NUMBER | {"minimum": 0, "maximum": 1},
    "cap": NUMBER | {"minimum": 1},
    "count": {"type": "integer", "minimum": 1},
    "boolean": FLAG,
    "flags": one_or_many(FLAG),
    "years": {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2},
}


def macro_result(macro: str) -> Any:
    """The macros are plain data, so Jinja alone can run them, given dbt's `return` and the package's namespace."""
    returned: list[Any] = []

    def call(name: str, *arguments: object) -> Any:
        getattr(macros, name)(*arguments)
        return returned.pop()

    context = {"return": returned.append, "labelclock": {"training_keys": lambda given: call("training_keys", given)}}
    source = "".join((REPOSITORY / f"macros/declarations/{name}.sql").read_text() for name in ("keys", "training_keys"))
    macros = Environment(extensions=["jinja2.ext.do"]).from_string(source).make_module(context)
    return call(macro)


def value_schema(spec: Json) -> Json:
    nested, options = {"$ref": f"#/definitions/{spec.get('keys', '').replace(' ', '_')}"}, {"enum": spec.get("options")}
    composed: dict[str, Json] = {
        "choice": options,
        "choices": one_or_many(options),
        "record": {"allOf": [nested]},
        "records": one_or_many(nested),
        "option": {"anyOf": [FLAG, nested]},
        "watch": {"anyOf": [options, nested]},
        "holidays": {"anyOf": [one_or_many(TEXT), nested]},
    }
    return (KINDS | composed)[spec["kind"]]


def definition(kind: str, keys: Json, words: dict[str, str]) -> Json:
    properties = {
        key: value_schema(spec) | ({"description": words[key]} if kind in VARS.values() and key in words else {})
        for key, spec in keys.items()
    }
    required: Json = {"required": [key for key, spec in keys.items() if spec.get("required")]}
    # A preset fills in some keys, also under `starts`.
    if kind in ("label", "awaited event"):
        without_preset = {"if": {"required": ["preset"]}, "else": required} if kind == "label" else {}
        required = {
            "required": [key for key in required["required"] if key in ("predictions", "outcomes")]
        } | without_preset
    return {"type": "object", "additionalProperties": False, "properties": properties} | required


def manual_words() -> dict[str, str]:
    """A key that means different things in different places gets no words."""
    found: dict[str, set[str]] = {}
    for keys, words in re.findall(r"(?m)^\| (`.*?) \| (.*) \|$", (REPOSITORY / "docs/declarations.md").read_text()):
        for key in re.findall(r"`(\w+)`", keys):
            found.setdefault(key, set()).add(re.sub(r"\[(.*?)\]\(.*?\)", r"\1", words))
    return {key: words.pop() for key, words in found.items() if len(words) == 1}


def schema_text() -> str:
    words = manual_words()
    declared: Json = {
        f"labelclock_{name}": {"type": "object", "additionalProperties": value_schema({"kind": "record", "keys": kind})}
        for name, kind in VARS.items()
    }
    declared["labelclock_ledgers"] = value_schema({"kind": "record", "keys": "location"})
    names = [
        {"enum": [f"labelclock_{name}" for name in macro_result("var_names")]},
        {"not": {"pattern": "^labelclock"}},
    ]
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "The declarations of labelclock in dbt_project.yml",
        "type": "object",
        "properties": {"vars": {"type": "object", "properties": declared, "propertyNames": {"anyOf": names}}},
        "definitions": {
            kind.replace(" ", "_"): definition(kind, keys, words)
            for kind, keys in macro_result("declaration_keys").items()
        },
    }
    return json.dumps(schema, indent=1) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(schema_text())

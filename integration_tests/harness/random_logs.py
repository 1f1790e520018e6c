"""Seeded logs that are full of ties, revisions, copies, edits and late rows, with the reference kept in step."""

import random
from dataclasses import astuple, fields, replace
from datetime import datetime, timedelta
from decimal import Decimal

from reference.declarations import Feed, Label
from reference.labels import Snapshot
from reference.ledgers import STATES, Outcome, OutcomeLedger, Prediction, PredictionLedger

from harness.engines import Row
from harness.project import Project, default_type

# These weeks hold three month ends, and the day on which New York's clocks go forward.
START = datetime(2025, 1, 24)
ZONE = "America/New_York"
WATCHED_SINCE = datetime(2025, 1, 26)
MICROSECOND = timedelta(microseconds=1)
ENTITIES = ["a", "a", "a", "B", "b", "é", "7", "007", None]
FEEDS: dict[str, Row] = {
    "log": {"history": "complete", "watched_through": "latest_event", "loaded_at": "observed_at"},
    "beat": {"history": "complete", "watched_through": {"source": ["raw", "beats"], "at": "at"}},
    "current": {"history": "latest", "watched_through": "cutoff"},
    "stamped": {"history": "latest", "watched_through": "latest_event", "observed_at": "load_time"},
}


class World:
    """Its labels are plain."""

    feeds = FEEDS

    def __init__(self, project: Project, seed: int, label_count: int) -> None:
        self.project = project
        self.random = random.Random(seed)
        self.loads = 0
        self.predictions: list[Prediction] = []
        self.outcomes: dict[str, list[Outcome]] = {name: [] for name in self.feeds}
        self.beats: list[datetime] = []
        self.prediction_ledger = PredictionLedger()
        self.ledgers = {name: OutcomeLedger(str(feed["history"])) for name, feed in self.feeds.items()}
        self.conflicts: list[tuple[str, str]] = []
        self.definitions: dict[int, Row] = {}

        project.sets["scores"] = columns_of(Prediction, "scores") | {
            "tolerate": ["conflict"],
            "timezone": ZONE,
            "slices": ["path"],
        }
        # Random arrivals and edits look like failures, which are tested elsewhere.
        unaudited = {"closures": [{"from": "2024-01-01", "until": "2100-01-01"}], "tolerate": ["conflict", "mass_edit"]}
        for name, feed in self.feeds.items():
            project.feeds[name] = (
                columns_of(Outcome, name) | unaudited | {"watched_since": WATCHED_SINCE, "deleted": "keep"} | feed
            )
        for number in range(label_count):
            project.labels[f"label_{number}"] = self.some_label(number)

    def some_label(self, number: int) -> Row:
        pick = self.random.choice
        credit = ["linked", "every", "last", "first"][number % 4]
        positive, negative = pick(
            [(["win"], []), (["win", "tie"], []), (["win"], ["loss"]), (["win"], ["loss"]), ([], ["loss"])]
        )
        gap, horizon = pick(
            [("0 days", "3 days"), ("12 hours", "1 week"), ("1 day", "1 month"), ("1 month", "2 months")]
        )
        return {
            "predictions": "scores",
            "outcomes": pick(["log", "log", "beat", "beat", "current", "stamped"]),
            "positive": positive,
            "negative": negative,
            "gap": gap,
            "horizon": horizon,
            "grace": pick(["0 days", "2 days", "5 days", "1 month"]),
            "silence": pick(["negative", "unknown"] + ["positive"] * (credit in ("linked", "every"))),
            "credit": credit,
            "recurs": pick([True, True, False]),
            "late_news": pick(["revise", "revise", "ignore"]),
            "open_at_maturity": pick(["hold", "exclude"]),
            "hold_above": pick([0, 0.02, 0.5]),
            "observable_when_withheld": pick([True, False]),
        }

    def some_time(self, first_day: int, last_day: int) -> datetime:
        """On a coarse grid, so that times tie and fall on window edges."""
        jitter = self.random.choice([0, 0, 0, 0, 1, -1]) * MICROSECOND
        return START + timedelta(hours=12 * self.random.randint(2 * first_day, 2 * last_day)) + jitter

    def some_prediction(self) -> Prediction:
        name = self.random.choice("pPé") + str(self.random.randrange(40))
        predicted_at = self.random.choice([self.some_time(0, 9), self.some_time(0, 45)])
        is_eligible, is_withheld = self.random.random() < 0.9, self.random.random() < 0.1
        entity, path = self.random.choice(ENTITIES), self.random.choice(["long", "Long", "short", None])
        return Prediction(name, predicted_at, entity, is_eligible, is_withheld, path)

    def some_outcome(self, name: str) -> Outcome:
        pick = self.random.choice
        about = pick([*self.predictions, self.some_prediction()])
        delay = pick([self.some_time(-1, 8), self.some_time(27, 33), self.some_time(56, 62)]) - START
        occurred_at = about.predicted_at + delay
        observed_at = occurred_at + (pick([START, self.some_time(-1, 3), self.some_time(0, 40)]) - START)
        state, kind = pick(STATES + ["confirmed"] * 2), pick(["win", "win", "win", "loss", "tie", "other"])
        value = pick([None, Decimal("0.1"), Decimal("-2.5"), Decimal(30), Decimal(30), Decimal("1e15")])
        return Outcome(name, occurred_at, observed_at, pick([None, 1, 2]), state, kind, about.id, about.entity, value)

    def revised(self, row: Outcome, is_stamped: bool) -> Outcome:
        other = self.some_outcome(row.id)
        changes = self.random.choice(
            [["state"], ["state"], ["value"], ["type"], ["occurred_at"], ["prediction_id", "entity"]]
        )
        row = replace(row, **{name: getattr(other, name) for name in changes})
        if is_stamped and row.observed_at:
            return replace(row, observed_at=row.observed_at + (self.some_time(0, 12) - START), sequence=other.sequence)
        return row

    def grow(self, *, only_appends: bool = False) -> None:
        self.predictions += [self.some_prediction() for _ in range(22)]
        self.predictions += self.random.sample(self.predictions, 2)
        self.beats += [self.some_time(0, 130) for _ in range(6)]
        for name, rows in self.outcomes.items():
            rows += [self.some_outcome(f"o{self.loads}_{number}") for number in range(20)]
            for _ in range(14):
                place, is_stamped = self.random.randrange(len(rows)), self.random.random() < 0.7
                revised = self.revised(rows[place], is_stamped)
                if not only_appends and (self.feeds[name]["history"] == "latest" or self.random.random() < 0.2):
                    rows[place] = revised
                else:
                    rows.append(revised)
            rows.append(self.random.choice(rows))
            if not only_appends:
                rows.pop(self.random.randrange(len(rows)))

    def amend_predictions(self) -> None:
        for index in self.random.sample(range(len(self.predictions)), 12):
            row = self.predictions[index]
            changes: list[Row] = [{"withheld": not row.withheld}, {"eligible": not row.eligible}]
            changes += [{"entity": self.random.choice(ENTITIES)}] * 2
            self.predictions[index] = replace(row, **self.random.choice(changes))

    def grow_in_order(self) -> None:
        """Adds only rows that are later than all others, so that the load reads just those."""
        latest = max(row.predicted_at for row in self.predictions)
        self.predictions += [
            replace(self.some_prediction(), predicted_at=latest + timedelta(hours=hours))
            for hours in (12, 12, 24, 24, 36)
        ]
        for name in sorted(self.feeds.keys() - {"stamped"}):
            rows = self.outcomes[name]
            later = max(row.observed_at or START for row in rows) + timedelta(hours=12)
            rows += [replace(self.revised(row, False), observed_at=later) for row in self.random.sample(rows, 10)]

    def load(self, *command: str) -> None:
        scores = [astuple(replace(row, predicted_at=f"{row.predicted_at}+00:00")) for row in self.predictions]  # type: ignore[arg-type]
        self.project.write("scores", types_of(Prediction) | {"predicted_at": "timestamptz"}, scores)
        self.project.write("beats", {"at": "timestamp"}, [[at] for at in self.beats])
        for name, rows in self.outcomes.items():
            self.project.write(name, types_of(Outcome), [astuple(row) for row in rows])
        self.project.dbt(*command or ("run", "--select", "+labelclock__labels"))

        self.loads += 1
        self.definitions[self.loads] = dict(self.project.labels)
        now = self.project.rows("loads", f"load_id = {self.loads}")[0]["loaded_at"]
        self.conflicts = [("scores", id) for id in self.prediction_ledger.take_in(self.predictions, self.loads, now)]
        for name, rows in self.outcomes.items():
            unread: Row = {key: None for key in ("prediction_id", "entity", "case_id") if not self.reads(name, key)}
            unread |= {"observed_at": None} if name == "stamped" else {}
            source = [replace(row, **unread) for row in rows]
            self.conflicts += [(name, id) for id in self.ledgers[name].take_in(source, self.loads, now, self.beats)]

    def reads(self, feed: str, key: str) -> bool:
        return bool(self.project.feeds[feed].get(key))

    def reference_label(self, name: str, load: int) -> Label:
        declared = {key: value for key, value in self.definitions[load][name].items() if key != "predictions"}
        return Label(**declared, timezone=ZONE)

    def reference_feed(self, name: str) -> Feed:
        declared = self.project.feeds[name]
        return Feed(
            self.ledgers[name],
            declared["watched_since"],
            declared["watched_through"] if isinstance(declared["watched_through"], str) else "heartbeat",
            keys=[key for key in ("prediction_id", "entity") if self.reads(name, key)],
            outages=[(outage["from"], outage["until"]) for outage in declared.get("outages", [])],
            observable_when_withheld=declared.get("observable_when_withheld", False),
            has_cases=self.reads(name, "case_id"),
        )

    def snapshot(self, label_name: str, cutoff: datetime, load: int | None = None) -> Snapshot:
        load = load or self.loads
        feeds = {name: self.reference_feed(name) for name in self.feeds}
        return Snapshot(
            self.reference_label(label_name, load), self.prediction_ledger.get_rows(load, cutoff), feeds, cutoff, load
        )


def columns_of(kind: type, table: str) -> Row:
    return {"source": ["raw", table]} | {f.name: f.name for f in fields(kind) if f.name not in ("path", "case_id")}


def types_of(kind: type) -> dict[str, str]:
    return {field.name: default_type(field.name) for field in fields(kind)}

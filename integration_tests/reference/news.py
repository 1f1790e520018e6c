"""What a label's feeds say at one cutoff and load."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal

from reference.declarations import Feed, Keys, Label
from reference.ledgers import Outcome, Prediction


@dataclass(frozen=True)
class Record:
    feed: str
    id: str
    subject: str | None
    case: object
    is_positive: bool
    is_confirmed: bool
    value: Decimal | None
    occurred_at: datetime
    first_known_at: datetime
    row: Outcome


class News:
    def __init__(self, label: Label, feeds: Mapping[str, Feed], cutoff: datetime, load: int) -> None:
        self.label, self.feeds = label, feeds
        self.names = label.feeds + [event["outcomes"] for event in label.events]
        self.live = {
            name: [
                (row, first_known_at)
                for row, first_known_at in feeds[name].ledger.current(cutoff, load)
                if row.state != "retracted" and row.occurred_at <= cutoff
            ]
            for name in self.names
        }
        self.watches = [
            feeds[name].ledger.watched_through(feeds[name].watched_through, cutoff, load) for name in self.names
        ]
        records = [record for name in label.feeds for record in self.records(name)]
        self.cases = [self.decide([r for r in records if r.case == case]) for case in {r.case for r in records}]

    def records(self, feed: str) -> list[Record]:
        label, found = self.label, []
        has_floor = label.threshold is not None and not label.tally
        for row, first_known_at in self.live[feed]:
            is_positive = row.type in [*label.positive, *label.provisional]
            is_too_small = is_positive and has_floor and row.value is not None and not label.meets(row.value)
            if (not is_positive and row.type not in label.negative) or is_too_small:
                continue
            is_open = row.type in label.provisional or (is_positive and has_floor and row.value is None)
            subject = row.prediction_id if label.credit == "linked" else row.entity
            if self.feeds[feed].has_cases:
                case = (subject, row.case_id or (feed, row.id))
            else:
                case = (subject, "" if label.precedence else (feed, row.id))
            is_confirmed = row.state == "confirmed" and not is_open
            times = row.occurred_at, first_known_at
            found.append(Record(feed, row.id, subject, case, is_positive, is_confirmed, row.value, *times, row))
        return found

    def decide(self, records: list[Record]) -> Record:
        def rank(r: Record) -> tuple[object, ...]:
            precedence = self.label.feeds.index(r.feed) if self.label.precedence else 0
            ties = r.occurred_at, r.id, r.value is None, r.value, not self.sees_withheld(r.feed)
            return precedence, not r.is_positive, not r.is_confirmed, *ties

        best = min(records, key=rank)
        alike = [record for record in records if record.is_positive == best.is_positive]
        return replace(
            best, occurred_at=min(r.occurred_at for r in alike), first_known_at=min(r.first_known_at for r in alike)
        )

    def is_uncured(self, subject: str | None, before: datetime, known_by: datetime) -> bool:
        """Whether the subject's last outcome or snapshot before that time is a positive."""
        label = self.label
        states = [(r.occurred_at, r.is_positive, r.first_known_at) for r in self.cases if r.subject == subject]
        if label.threshold and not label.tally:
            states += [
                (row.occurred_at, False, first_known_at)
                for feed in label.feeds
                for row, first_known_at in self.live[feed]
                if (row.prediction_id if label.credit == "linked" else row.entity) == subject
                and row.type in [*label.positive, *label.provisional]
                and row.value is not None
                and not label.meets(row.value)
            ]
        known = [
            (time, is_positive) for time, is_positive, known_at in states if time < before and known_at <= known_by
        ]
        return bool(subject and known and max(known)[1])

    def sees_withheld(self, feed: str) -> bool:
        return self.label.observable_when_withheld or self.feeds[feed].observable_when_withheld

    def is_linked(self, event: Keys) -> bool:
        keys = self.feeds[event["outcomes"]].keys
        prefers_id = "strategy" not in event or self.label.credit == "linked"
        return "prediction_id" in keys and (prefers_id or "entity" not in keys)

    def first(self, event: Keys, prediction: Prediction) -> datetime | None:
        rows = [row for row, _ in self.live[event["outcomes"]] if row.state == "confirmed"]
        rows = [row for row in rows if row.type in event.get("types", [row.type])]
        if self.is_linked(event):
            return min((row.occurred_at for row in rows if row.prediction_id == prediction.id), default=None)
        since = datetime.min if event.get("strategy") == "lost_follow_up" else prediction.predicted_at
        times = [row.occurred_at for row in rows if row.entity is not None and row.entity == prediction.entity]
        return min((time for time in times if time >= since), default=None)

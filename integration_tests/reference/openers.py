"""The outcomes that opened a prediction's window, and so do not count for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from reference.declarations import Keys, Label
from reference.news import Record


@dataclass(frozen=True)
class Usage:
    """A touch or an earlier step used `count` events at the time `at`. They met one of `filters`."""

    at: datetime | None
    count: int
    filters: Sequence[EventFilter]


@dataclass(frozen=True)
class EventFilter:
    feed: str
    types: Sequence[str]
    label: Label | None = None

    def overlaps(self, label: Label) -> bool:
        types = {*label.positive, *label.provisional, *label.negative}
        return self.feed in label.feeds and (not self.types or bool(types & set(self.types)))

    def matches(self, record: Record) -> bool:
        row, label = record.row, self.label
        if record.feed != self.feed or row.state != "confirmed" or row.type not in (self.types or [row.type]):
            return False
        if label and label.threshold and not label.tally and (row.value is None or not label.meets(row.value)):
            return False
        return not (label and row.type in label.provisional)


def build_event_filter(event: Keys) -> EventFilter:
    return EventFilter(event["outcomes"], event.get("types", []))


def list_step_filters(label: Label) -> list[EventFilter]:
    outcomes = [EventFilter(feed, [*label.positive, *label.provisional], label) for feed in label.feeds]
    composites = [build_event_filter(event) for event in label.interruptions if event["strategy"] == "composite"]
    return [item for item in outcomes if item.types] + composites


def find_used_records(label: Label, usages: Sequence[Usage], records: Sequence[Record]) -> set[Record]:
    """`records` are one subject's, and occurred at the start of its window."""
    filters = [item for usage in usages for item in usage.filters if item.overlaps(label)]
    count = sum(
        usage.count
        for usage in usages
        if records and usage.at == records[0].occurred_at and any(item.overlaps(label) for item in usage.filters)
    )
    candidates = [record for record in records if any(item.matches(record) for item in filters)]
    return set(sorted(candidates, key=lambda r: (r.first_known_at, label.feeds.index(r.feed), r.id.encode()))[:count])

"""What each load stores."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from typing import Any

STATES = ["provisional", "confirmed", "retracted"]


@dataclass(frozen=True)
class Prediction:
    id: str
    predicted_at: datetime
    entity: str | None
    eligible: bool = True
    withheld: bool = False
    path: str | None = None


@dataclass(frozen=True)
class Outcome:
    id: str
    occurred_at: datetime
    observed_at: datetime | None
    sequence: int | None
    state: str
    type: str
    prediction_id: str | None
    entity: str | None
    value: Decimal | None
    case_id: str | None = None

    @property
    def stamp(self) -> tuple[datetime, int]:
        return self.observed_at or datetime.min, -1 if self.sequence is None else self.sequence

    @property
    def order(self) -> tuple[datetime, int, int]:
        return *self.stamp, STATES.index(self.state)


@dataclass
class Version:
    row: Outcome
    load: int
    known_at: datetime
    rank: tuple[datetime, int, int, int]
    is_edit: bool = False
    is_replaced: bool = False


def fixed_order(row: Prediction | Outcome) -> list[tuple[bool, object]]:
    return [(value is None, value) for value in astuple(row)]


def get_amendable_values(row: Prediction) -> dict[str, Any]:
    return {"entity": row.entity, "eligible": row.eligible, "withheld": row.withheld}


@dataclass
class PredictionLedger:
    """`versions` has each id's stored row and its amendments, with the load and the time from which each is known."""

    versions: dict[str, list[tuple[Prediction, int, datetime]]] = field(default_factory=dict)

    def take_in(self, source: list[Prediction], load: int, now: datetime) -> list[str]:
        """Returns the id of each conflicting row."""
        for row in sorted(source, key=fixed_order):
            versions = self.versions.setdefault(row.id, [(row, load, datetime.min)])
            current = versions[-1][0]
            source_values = [get_amendable_values(other) for other in source if other.id == row.id]
            if row.predicted_at == current.predicted_at and get_amendable_values(current) not in source_values:
                versions.append((replace(current, **get_amendable_values(row)), load, now))
        return [row.id for row in source if row != self.versions[row.id][-1][0]]

    def get_rows(self, load: int, cutoff: datetime) -> list[Prediction]:
        known = [
            [row for row, stored_in, known_at in versions if stored_in <= load and known_at <= cutoff]
            for versions in self.versions.values()
        ]
        return [rows[-1] for rows in known if rows]


@dataclass
class OutcomeLedger:
    history: str
    versions: list[Version] = field(default_factory=list)
    heartbeats: list[tuple[datetime, int]] = field(default_factory=list)
    load_times: dict[int, datetime] = field(default_factory=dict)

    def take_in(
        self, source: list[Outcome], load: int, now: datetime, heartbeats: Iterable[datetime] = ()
    ) -> list[str]:
        """Returns the id of each conflicting row."""
        self.load_times[load] = now
        self.heartbeats += [(at, load) for at in heartbeats]
        for outcome_id in {row.id for row in source}:
            take_in_rows = self.take_in_snapshot if self.history == "latest" else self.take_in_outcome
            take_in_rows({row for row in source if row.id == outcome_id}, load, now)
        stored = {version.row for version in self.versions}
        ties = {(row.id, row.order) for row in stored}
        return [row.id for row in source if row not in stored and (row.id, row.order) in ties]

    def take_in_snapshot(self, rows: set[Outcome], load: int, now: datetime) -> None:
        """The highest-ranking of the source's rows of one outcome becomes its current version."""
        stored = [version for version in self.versions if version.row.id == next(iter(rows)).id]
        current = max(reversed(stored), key=lambda version: version.rank, default=None)
        current_row, stored_rows = current.row if current else None, {version.row for version in stored}
        first_copies: dict[tuple[datetime, int, int], Outcome] = {}
        for row in sorted(rows, key=lambda row: (row != current_row, row not in stored_rows, fixed_order(row))):
            first_copies.setdefault(row.order, row)

        *lower, top = sorted(first_copies.values(), key=lambda row: row.order)
        added = [row for row in lower if row not in stored_rows and (row.observed_at or top != current_row)]
        for row in added + [top] * (top != current_row):
            observed_at = row.observed_at or now
            version = Version(row, load, observed_at, (observed_at, *row.order[1:], 0))
            if current and row == top and row.observed_at:
                is_later = row.stamp > current.rank[:2] or (current_row in rows and row.order > current.rank[:3])
                if not is_later:
                    rank = (*current.rank[:2], max(current.rank[2], row.order[2]), current.rank[3] + 1)
                    version = Version(row, load, max(now, observed_at), rank, True)
            self.versions.append(version)

    def take_in_outcome(self, rows: set[Outcome], load: int, now: datetime) -> None:
        stored = [version for version in self.versions if version.row.id == next(iter(rows)).id]
        standing = [version for version in stored if not version.is_replaced]
        gone = sorted((v for v in reversed(standing) if v.row not in rows), key=lambda v: v.rank, reverse=True)
        old_stamps = {version.row.stamp for version in stored if version.row.observed_at}

        taken = {version.row.order for version in standing if version.row in rows}
        fresh = []
        for row in sorted(rows, key=fixed_order):
            if row.order not in taken:
                taken.add(row.order)
                fresh.append(row)

        for row in sorted(fresh, key=lambda row: (row.stamp in old_stamps, row.order), reverse=True):
            replaced = next((v for v in gone if v.row.stamp == row.stamp), None)
            observed_at = row.observed_at or now
            version = Version(row, load, observed_at, (observed_at, *row.order[1:], 0))
            if replaced:
                gone.remove(replaced)
                replaced.is_replaced = True
                if row.stamp in old_stamps:
                    version = Version(
                        row, load, max(now, observed_at), (*replaced.rank[:3], replaced.rank[3] + 1), True
                    )
            if replaced or all(row != old.row for old in stored):
                self.versions.append(version)

    def current(self, cutoff: datetime, load: int) -> list[tuple[Outcome, datetime]]:
        """Each outcome's current version, with the time at which the outcome was first known."""
        known: dict[str, list[Version]] = {}
        for version in self.versions:
            if version.load <= load and version.known_at <= cutoff:
                known.setdefault(version.row.id, []).append(version)
        return [
            (max(reversed(versions), key=lambda v: v.rank).row, min(v.known_at for v in versions))
            for versions in known.values()
        ]

    def watched_through(self, proof: str, cutoff: datetime, load: int) -> datetime | None:
        proofs = {
            "cutoff": [cutoff],
            "latest_event": [v.known_at for v in self.versions if v.load <= load and not v.is_edit],
            "heartbeat": [at for at, stored_in in self.heartbeats if stored_in <= load],
        }[proof]
        proofs = [at for at in proofs if at <= cutoff]
        loads = [at for n, at in self.load_times.items() if n <= load and (self.history == "complete" or at <= cutoff)]
        return min(max(proofs), max(loads)) if proofs and loads else None

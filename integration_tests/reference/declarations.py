"""Labels and feeds, under the names of their declarations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any

from reference.clock import Calendar, add, deadlines, to_local, to_utc
from reference.ledgers import OutcomeLedger, Prediction

Keys = Mapping[str, Any]


@dataclass
class Feed:
    ledger: OutcomeLedger
    watched_since: datetime
    watched_through: str
    keys: Sequence[str] = ("prediction_id", "entity")
    outages: Sequence[tuple[datetime, datetime]] = ()
    observable_when_withheld: bool = False
    has_cases: bool = False


@dataclass(frozen=True)
class Label:
    outcomes: str | Sequence[str]
    horizon: str | Sequence[str] | Keys
    grace: str | Keys
    silence: str
    credit: str
    timezone: str = "UTC"
    positive: Sequence[str] = ()
    negative: Sequence[str] = ()
    provisional: Sequence[str] = ()
    gap: str = "0 days"
    recurs: bool | None = None
    eligible_after_cure: bool = False
    late_news: str = "revise"
    open_at_maturity: str = "hold"
    hold_above: float = 0.02
    observable_when_withheld: bool = False
    calendar: Calendar | None = None
    roll: bool | Sequence[bool] = False
    starts: Keys | None = None
    touch: Keys | None = None
    given: Label | None = None
    threshold: Keys | None = None
    precedence: bool = False
    interruptions: Sequence[Keys] = ()
    half_life: str = "1 day"
    end_share: float = 0.4

    @property
    def feeds(self) -> list[str]:
        return [self.outcomes] if isinstance(self.outcomes, str) else list(self.outcomes)

    @property
    def events(self) -> list[Keys]:
        stops = [event for event in self.interruptions if event["strategy"] != "treatment_policy"]
        return [event for event in (self.starts, self.touch) if event] + stops

    @property
    def tally(self) -> str | None:
        return self.threshold["of"] if self.threshold and self.threshold["of"] != "value" else None

    def meets(self, amount: Any) -> bool:
        limits = self.threshold or {}
        return bool(amount >= limits["at_least"] if "at_least" in limits else amount > limits["above"])

    def add_gap(self, start: datetime) -> datetime:
        count, unit = self.gap.split()
        if not self.calendar or not int(count) or not unit.startswith(("day", "week", "month")):
            return add(start, self.gap, self.timezone)
        midnight = datetime.combine(to_local(start, self.calendar.timezone).date(), time())
        return to_utc(add(midnight, self.gap), self.calendar.timezone)

    def clock(self, start: datetime, prediction: Prediction) -> tuple[datetime, datetime]:
        """When a clock that starts then ends, and when it matures."""
        horizon, grace = (
            part["when"].get(str(prediction.path).lower(), part["else"]) if isinstance(part, Mapping) else part
            for part in (self.horizon, self.grace)
        )
        if not self.calendar:
            end = add(start, horizon, self.timezone)
            return end, add(end, grace, self.timezone)
        legs = (horizon,) if isinstance(horizon, str) else tuple(horizon)
        rolls = (self.roll,) * len(legs) if isinstance(self.roll, bool) else tuple(self.roll)
        return deadlines(start, legs, rolls, grace, self.calendar)

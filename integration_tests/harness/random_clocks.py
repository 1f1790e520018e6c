"""Random logs whose labels have calendars, awaited events, funnels, thresholds, stops and shared credit."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal

from reference.clock import Calendar
from reference.declarations import Label
from reference.ledgers import Outcome

from harness.engines import Row
from harness.project import Project
from harness.random_logs import FEEDS, START, ZONE, World

CALENDAR = Calendar("Europe/Berlin", (date(2025, 1, 31), date(2025, 2, 3), date(2025, 3, 3)), "Sun Mon Tue Wed Thu")
CREDITS = ["linked", "every", "last", "linear", "linked", "first", "time_decay", "position"]
STRATEGIES = ["lost_follow_up", "withheld", "composite", "while_on_treatment", "hypothetical", "exclude"]
LOG = FEEDS["log"] | {"loaded_at": None}
OUTAGE = {"from": datetime(2025, 2, 20), "until": datetime(2025, 2, 22, 12)}


class ClockWorld(World):
    feeds = {  # noqa: RUF012
        "log": LOG,
        "beat": FEEDS["beat"] | {"outages": [OUTAGE], "observable_when_withheld": True},
        "issuer": LOG | {"case_id": "case_id"},
        "review": LOG | {"case_id": "case_id", "observable_when_withheld": True},
        "by_id": FEEDS["beat"] | {"entity": None, "watched_since": START},
        "by_entity": LOG | {"prediction_id": None, "watched_through": "cutoff", "watched_since": START},
    }

    def __init__(self, project: Project, seed: int, label_count: int) -> None:
        self.seed = seed
        super().__init__(project, seed, label_count)
        calendar = {"timezone": CALENDAR.timezone, "holidays": list(CALENDAR.holidays), "years": [2025, 2026]}
        project.vars["labelclock_calendars"] = {"bank": calendar | {"weekend": ["friday", "saturday"]}}

    def some_outcome(self, name: str) -> Outcome:
        """Denser than in other logs, so that rows meet several events."""
        pick, about = self.random.choice, self.random.choice(self.predictions)
        outcome = super().some_outcome(name)
        occurred_at = about.predicted_at + (self.some_time(-1, pick([1, 3, 9])) - START)
        delay = (outcome.observed_at or START) - outcome.occurred_at
        return replace(
            outcome,
            occurred_at=occurred_at,
            observed_at=occurred_at + delay + pick([timedelta(0)] * 12 + [timedelta(days=150)]),
            prediction_id=about.id,
            entity=about.entity,
            value=pick([None, Decimal("0.1"), Decimal("-2.5"), *[Decimal(30)] * 3, Decimal(45), Decimal(60)]),
            case_id=pick([None, "x", "x", "y", name]),
        )

    def maybe(self, share: float) -> bool:
        return self.random.random() < share

    def some_label(self, number: int) -> Row:
        pick, maybe = self.random.choice, self.maybe
        credit = CREDITS[(number + self.seed) % len(CREDITS)]
        is_shared = credit in ("linear", "time_decay", "position")
        label = super().some_label(0 if credit in ("linked", "every") else 2) | self.some_clock() | {"credit": credit}
        label |= pick([{}, {}, {"provisional": ["other"]}]) if label["positive"] else {}
        sharing: Row = {"time_decay": {"half_life": "18 hours"}, "position": {"end_share": pick([0.2, 0.4])}}
        label |= sharing.get(credit, {})

        label["outcomes"] = pick(["log", "log", "beat", "issuer", ["log", "beat"], ["issuer", "review"]])
        can_rank = credit == "linked" or "issuer" in label["outcomes"]
        label["precedence"] = isinstance(label["outcomes"], list) and maybe(0.6) and can_rank

        wait = {"outcomes": "by_id", "longest_wait": pick(["2 days", "6 days"])}
        if number and maybe(0.35):
            label["given"] = f"label_{number // 2}"
            if maybe(0.6):
                earlier = self.project.labels[label["given"]]
                label |= {"outcomes": earlier["outcomes"], "precedence": False, "gap": "0 days"}
        if maybe(0.3):
            label["starts"] = wait | {"outcomes": "by_id" if "given" in label else pick(["by_id", "by_entity"])}
        elif "given" not in label and maybe(0.3):
            label["touch"] = wait

        limit = pick([None] * 4 + [{"of": "value", "at_least": 30}, {"of": "value", "above": 30}])
        limit = limit if is_shared else pick([limit, limit, {"of": "count", "at_least": 2}, {"of": "sum", "above": 45}])
        is_tallied = bool(limit and limit["of"] != "value")
        label |= {"threshold": limit} | ({"recurs": True} if is_tallied else {})

        if not is_tallied and (limit or label["negative"]) and maybe(0.4):
            label |= {"recurs": False, "eligible_after_cure": True}

        label["interruptions"] = [
            {
                "outcomes": pick(["by_id", "by_entity"]),
                "types": [pick(["loss", "tie"])],
                "strategy": strategy,
                "caused_by_outcome": maybe(0.5)
                and not (strategy == "while_on_treatment" and (is_shared or is_tallied)),
            }
            for strategy in self.random.sample(STRATEGIES, pick([0, 1, 1, 2]))
            if strategy != "composite" or not is_shared
        ]
        return label

    def some_clock(self) -> Row:
        by_path = {"by": "path", "when": {"long": "9 days"}, "else": "4 days"}
        clocks: list[Row] = [
            {"horizon": "5 days"},
            {"horizon": "1 month", "gap": "12 hours"},
            {"horizon": by_path, "grace": by_path | {"when": {"short": "0 days"}}, "gap": "1 day"},
            {"calendar": "bank", "horizon": "3 business days", "grace": "1 business day"},
            {"calendar": "bank", "horizon": "2 days", "gap": "2 days"},
            {"calendar": "bank", "horizon": ["2 days", "3 days"], "roll": [True, False], "grace": by_path},
            {"calendar": "bank", "horizon": by_path | {"else": ["1 month", "1 day"]}, "roll": True},
        ]
        return {"gap": "0 days"} | self.random.choice(clocks)

    def reference_label(self, name: str, load: int) -> Label:
        declared = {key: value for key, value in self.definitions[load][name].items() if key != "predictions"}
        given = self.reference_label(declared["given"], load) if "given" in declared else None
        calendar = CALENDAR if "calendar" in declared else None
        declared |= {"given": given, "calendar": calendar}
        return Label(**declared, timezone=ZONE)

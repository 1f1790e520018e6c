"""A label's rows at one cutoff and load."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from reference.declarations import Feed, Label
from reference.ledgers import Prediction
from reference.news import News, Record
from reference.openers import Usage, build_event_filter, find_used_records, list_step_filters
from reference.windows import Window, shares_of, window_of


class Verdict(NamedTuple):
    """A row of the table of statuses in docs/reference.md."""

    rule_number: int
    status: str
    label: int | None
    provisional_label: int | None
    reason: str


@dataclass(frozen=True)
class Step:
    """What one step of a funnel says by itself."""

    verdict: Verdict
    is_mature: bool
    is_watched: bool
    window_end: datetime | None
    reached_at: datetime | None
    shares: dict[Record, float]
    usage: Usage


class Snapshot:
    def __init__(
        self, label: Label, predictions: Sequence[Prediction], feeds: Mapping[str, Feed], cutoff: datetime, load: int
    ) -> None:
        self.label, self.feeds, self.cutoff = label, feeds, cutoff
        self.news = News(label, feeds, cutoff, load)
        earlier = Snapshot(label.given, predictions, feeds, cutoff, load) if label.given else None
        self.watches: list[datetime | None] = self.news.watches + (earlier.watches if earlier else [])
        self.windows: dict[Prediction, Window] = {
            p: window_of(
                p, self.news, *((earlier.windows[p], earlier.steps[p][-1].reached_at) if earlier else (None, None))
            )
            for p in predictions
            if p.predicted_at <= cutoff
        }
        self.usages: dict[Prediction, list[Usage]] = {
            p: [*earlier.usages[p], earlier.steps[p][-1].usage] if earlier else self.list_touch_usages(p)
            for p in self.windows
        }
        for p, window in self.windows.items():
            subject = p.id if label.credit == "linked" else p.entity
            at_start = [r for r in self.news.cases if r.subject == subject and r.occurred_at == window.start]
            self.windows[p] = replace(
                window, used_records=frozenset(find_used_records(label, self.usages[p], at_start))
            )
        self.shares = {record: shares_of(label, record, self.windows) for record in self.news.cases}
        self.steps: dict[Prediction, list[Step]] = {
            p: [*(earlier.steps[p] if earlier else []), self.judge(p)] for p in self.windows
        }

    def list_touch_usages(self, prediction: Prediction) -> list[Usage]:
        touch = self.label.touch
        return [Usage(self.news.first(touch, prediction), 1, [build_event_filter(touch)])] if touch else []

    def count_reaching_events(self, confirmed: list[Record], reached_at: datetime | None) -> int:
        """How many events of the instant `reached_at` the step needed."""
        if not self.label.tally or not reached_at or self.reached_at(confirmed) != reached_at:
            return 1
        before, at = (
            sum(r.occurred_at < reached_at for r in confirmed),
            sum(r.occurred_at == reached_at for r in confirmed),
        )
        return at if self.label.tally == "sum" else next(n for n in range(at + 1) if self.label.meets(before + n))

    def is_in_time(self, record: Record, prediction: Prediction) -> bool:
        return self.label.late_news == "revise" or record.first_known_at <= self.windows[prediction].matures_at

    def reached_at(self, positives: list[Record]) -> datetime | None:
        """When these outcomes made the row a 1, if they do."""

        def suffice(records: list[Record]) -> bool:
            if self.label.tally == "sum":
                values = [record.value for record in records if record.value is not None]
                return bool(values) and self.label.meets(sum(values))
            return self.label.meets(len(records)) if self.label.tally else bool(records)

        times = sorted(record.occurred_at for record in positives) if suffice(positives) else []
        return next((time for time in times if suffice([r for r in positives if r.occurred_at <= time])), None)

    def find_unobserved_reason(self, prediction: Prediction, opens_at: datetime, stop: str | None) -> str | None:
        label, until = self.label, self.windows[prediction].exposed_until
        uses = [(name, opens_at) for name in label.feeds] + [
            (e["outcomes"], prediction.predicted_at) for e in label.events
        ]
        needs_entity = label.credit != "linked" or not all(map(self.news.is_linked, label.events))
        if any(since < self.feeds[name].watched_since for name, since in uses):
            return "before_watched_since"
        if needs_entity and prediction.entity is None:
            return "no_entity"
        outages = [(since, *outage) for name, since in uses for outage in self.feeds[name].outages]
        is_out = any(down <= self.cutoff and down < until and since < up for since, down, up in outages)
        return stop or ("feed_outage" if is_out else None)

    def judge(self, prediction: Prediction) -> Step:
        label, news, window = self.label, self.news, self.windows[prediction]
        opens_at = label.add_gap(prediction.predicted_at)
        heard = [record for record in news.cases if self.is_in_time(record, prediction)]
        shares = {
            record: self.shares[record][prediction]
            for record in heard
            if prediction in self.shares[record] and (news.sees_withheld(record.feed) or not prediction.withheld)
        }
        counting = [record for record, share in shares.items() if share]
        positives = [record for record in counting if record.is_positive]

        events = [(e, time) for e in label.events if "strategy" in e and (time := news.first(e, prediction))]
        composites = [time for e, time in events if e["strategy"] == "composite" and window.end and time < window.end]
        confirmed_at = earliest(self.reached_at([r for r in positives if r.is_confirmed]), *composites)
        unvalued = [record.occurred_at for record in positives if label.tally == "sum" and record.value is None]
        possible_at = earliest(self.reached_at(positives), *unvalued)
        in_window = [record.occurred_at for record in shares if record.is_positive and not label.tally]
        cause_at = earliest(confirmed_at, possible_at, *in_window)

        def stopped_at(strategy: str, *, only_caused: bool = False) -> datetime | None:
            return earliest(
                *(
                    time
                    for event, time in events
                    if event["strategy"] == strategy
                    and time < window.exposed_until
                    and (not (cause_at and cause_at <= time) if event["caused_by_outcome"] else not only_caused)
                )
            )

        treated_at = stopped_at("while_on_treatment", only_caused=True)
        cut = earliest(treated_at, stopped_at("hypothetical")) or datetime.max
        negatives = [r for r in counting if not r.is_positive and (r.occurred_at < cut or label.credit == "linked")]
        is_positive, is_open = (bool(time and time < cut) for time in (confirmed_at, possible_at))
        window_end = window.start and window.end and max(window.start, min(window.end, treated_at or window.end))

        sees_all = all(map(news.sees_withheld, label.feeds))
        sees_some = any(map(news.sees_withheld, label.feeds))
        is_seen = sees_some and (is_positive or is_open or negatives) and not stopped_at("withheld")
        is_withheld = not sees_all and (prediction.withheld or bool(stopped_at("withheld")))
        recurs = label.recurs if label.recurs is not None else label.credit != "linked" or bool(label.tally)
        subject = prediction.id if label.credit == "linked" else prediction.entity
        came_before = any(
            r.is_positive and subject and r.subject == subject and r.occurred_at < opens_at for r in heard
        )
        if label.eligible_after_cure:
            came_before = news.is_uncured(
                subject, opens_at, window.matures_at if label.late_news == "ignore" else datetime.max
            )
        stops = {"lost_follow_up": "follow_up_ended", "hypothetical": "intercurrent_event"}
        stop = next((reason for strategy, reason in stops.items() if stopped_at(strategy)), None)
        unwatched = self.find_unobserved_reason(prediction, opens_at, stop)
        ledgers = [self.feeds[name].ledger for name in label.feeds]
        overwritten = label.late_news == "ignore" and any(
            ledger.history == "latest" and window.matures_at < min(ledger.load_times.values()) <= self.cutoff
            for ledger in ledgers
        )

        unknown = unwatched or ("never_started" if window.is_unstarted else "matured_before_first_load")
        has_negative = any(record.is_confirmed for record in negatives)
        open_negative = "negative_not_mature" if has_negative else "provisional_negative"
        ages = {"window_open": window_end or window.path_end, "in_grace": window.matures_at}
        age = next((reason for reason, end in ages.items() if self.cutoff < end), "feed_behind")

        def verdict(mature: bool) -> Verdict:
            rules: list[tuple[object, Verdict]] = [
                (not prediction.eligible, Verdict(1, "ineligible", None, None, "not_eligible")),
                (stopped_at("exclude"), Verdict(1, "ineligible", None, None, "excluded_by_event")),
                (not recurs and came_before, Verdict(2, "ineligible", None, None, "already_happened")),
                (is_withheld and not is_seen, Verdict(3, "withheld", None, None, "outcome_hidden")),
                (overwritten and mature, Verdict(6, "missing_follow_up", None, None, unknown)),
                (is_positive, Verdict(4, "positive", 1, 1, "confirmed_positive")),
                (is_open, Verdict(5, "provisional", None, 1, "provisional_positive")),
                (unwatched or (window.is_unstarted and mature), Verdict(6, "missing_follow_up", None, None, unknown)),
                (window.is_unstarted, Verdict(9, "censored", None, None, "awaiting_start")),
                (mature and has_negative, Verdict(7, "negative", 0, 0, "confirmed_negative")),
                (negatives, Verdict(8, "provisional", None, 0, open_negative)),
                (not mature, Verdict(9, "censored", None, None, age)),
                (label.silence == "negative", Verdict(10, "negative", 0, 0, "silence")),
                (label.silence == "positive", Verdict(11, "positive", 1, 1, "silence")),
                (True, Verdict(12, "missing_follow_up", None, None, "no_record")),
            ]
            return next(verdict for fits, verdict in rules if fits)

        is_mature = all(watch is not None and window.matures_at <= watch for watch in self.watches)
        is_watched = not (unwatched or window.is_unstarted or is_withheld)
        reached_at = (confirmed_at if is_positive else window_end) if verdict(True).label == 1 else None
        confirmed = {r: share for r, share in shares.items() if r.is_positive and r.is_confirmed and not treated_at}
        used_count = self.count_reaching_events([r for r in positives if r.is_confirmed], confirmed_at)
        usage = Usage(reached_at if is_positive else None, used_count, list_step_filters(label))
        return Step(verdict(is_mature), is_mature, is_watched, window_end, reached_at, confirmed, usage)

    def rows(self) -> dict[str, dict[str, Any]]:
        steps = {prediction: through_funnel(steps) for prediction, steps in self.steps.items()}
        days = [
            (p.predicted_at.date(), step.verdict.status)
            for p, step in steps.items()
            if step.is_mature and step.is_watched
        ]
        rows = {}
        for prediction, step in steps.items():
            day, (rule_number, status, value, provisional, reason) = prediction.predicted_at.date(), step.verdict
            open_cases, positives = days.count((day, "provisional")), days.count((day, "positive"))
            is_held = open_cases > Decimal(str(self.label.hold_above)) * (open_cases + positives)
            is_held = is_held and self.label.open_at_maturity == "hold"
            is_usable = step.is_mature and step.is_watched and not is_held and value is not None
            counted = {record: share for record, share in step.shares.items() if share}
            values = [record.value * Decimal(share) for record, share in counted.items() if record.value is not None]
            totals = {
                "outcome_count": len(counted),
                "outcome_value": float(sum(values)) if len(values) == len(counted) else None,
                "credit": sum(counted.values()),
                "outcome_in_window": bool(step.shares),
            }
            is_given = self.label.given and all(earlier.verdict.label == 1 for earlier in self.steps[prediction][:-1])
            rows[prediction.id] = {
                "window_start": self.windows[prediction].start,
                "window_end": step.window_end,
                "matures_at": self.windows[prediction].matures_at,
                "rule_number": rule_number,
                "status": status,
                "reason": reason,
                "label": value,
                "provisional_label": provisional,
                "conditional_label": value if is_given else None,
                "is_mature": step.is_mature,
                "is_usable": is_usable,
            } | (totals if is_usable else dict.fromkeys(totals))
        return rows

    def unmatched(self) -> set[tuple[str, str]]:
        return {
            (record.feed, record.id)
            for record, shares in self.shares.items()
            if not any(share and self.is_in_time(record, prediction) for prediction, share in shares.items())
        }


def earliest(*times: datetime | None) -> datetime | None:
    return min((time for time in times if time), default=None)


def inherit_verdict(earlier: Verdict) -> Verdict:
    """What a step gets from an earlier one that is not a 1."""
    if earlier.label == 0:
        return Verdict(13, "negative", 0, 0, "earlier_step_negative")
    if earlier.provisional_label == 1:
        return Verdict(14, "provisional", None, None, "earlier_step_open")
    return earlier._replace(reason=f"earlier_step_{'unknown' if earlier.status == 'missing_follow_up' else 'open'}")


def through_funnel(steps: list[Step]) -> Step:
    barred = [step.verdict for step in steps if step.verdict.status in ("ineligible", "withheld")]
    inherited = [inherit_verdict(step.verdict) for step in steps[:-1] if step.verdict.label != 1]
    verdict = [*barred, *inherited, steps[-1].verdict][0]
    return replace(steps[-1], verdict=verdict, is_watched=all(step.is_watched for step in steps))

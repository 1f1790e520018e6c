"""Each prediction's window, and its share of each outcome."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from reference.clock import add
from reference.declarations import Keys, Label
from reference.ledgers import Prediction
from reference.news import News, Record


@dataclass(frozen=True)
class Window:
    """`base`, `start` and `end` are None where no touch or earlier step opened it."""

    base: datetime | None
    start: datetime | None
    end: datetime | None
    path_end: datetime
    exposed_until: datetime
    matures_at: datetime
    is_unstarted: bool
    used_records: frozenset[Record] = frozenset()


def window_of(prediction: Prediction, news: News, earlier: Window | None, reached_at: datetime | None) -> Window:
    label = news.label

    def wait(moment: datetime, event: Keys) -> datetime:
        return add(moment, event["longest_wait"], label.timezone)

    def awaited(since: datetime, event: Keys) -> datetime | None:
        came = news.first(event, prediction)
        return max(came, since) if came and came < wait(since, event) else None

    base, latest = (reached_at, earlier.path_end) if earlier else (prediction.predicted_at, prediction.predicted_at)
    if label.touch:
        base, latest = awaited(latest, label.touch), wait(latest, label.touch)
    started = awaited(base, label.starts) if base and label.starts else base
    ends = [label.clock(started, prediction)] if started else []
    if base and label.starts and not started:
        ends = [(wait(base, label.starts),) * 2]

    path = list(ends)
    if earlier or label.touch:
        path.append(label.clock(wait(latest, label.starts) if label.starts else latest, prediction))
    path_end = max(end for end, _ in path)
    matures_at = max([maturity for _, maturity in path] + ([earlier.matures_at] if earlier else []))

    treatments = [
        e for e in label.interruptions if e["strategy"] == "while_on_treatment" and not e["caused_by_outcome"]
    ]
    cuts = [time for event in treatments if (time := news.first(event, prediction))]
    start = base and label.add_gap(base)
    end = start and max(start, min([ends[0][0], *cuts]))
    exposed_until = min([path_end, *cuts]) if earlier or label.touch or not end else end
    return Window(base, start, end, path_end, exposed_until, matures_at, bool(base and not started))


def holds(label: Label, prediction: Prediction, window: Window, record: Record) -> bool:
    subject = prediction.id if label.credit == "linked" else prediction.entity
    if subject is None or subject != record.subject or not window.start or not window.end:
        return False
    if record in window.used_records:
        return False
    is_verdict = label.credit == "linked" and not record.is_positive
    return window.start <= record.occurred_at and (record.occurred_at < window.end or is_verdict)


def shares_of(label: Label, record: Record, windows: Mapping[Prediction, Window]) -> dict[Prediction, float]:
    """Each prediction whose window holds the outcome, with its share."""
    bases = {p: window.base for p, window in windows.items() if window.base and holds(label, p, window, record)}
    rivals = sorted(bases, key=lambda p: (bases[p], p.id.encode()))
    count, half_life = len(rivals), add(record.occurred_at, label.half_life) - record.occurred_at
    if label.credit in ("linked", "every") or not rivals:
        return dict.fromkeys(rivals, 1.0)

    weights = [1.0] * count
    if label.credit in ("first", "last"):
        weights = [float(rival == rivals[0 if label.credit == "first" else -1]) for rival in rivals]
    elif label.credit == "time_decay":
        weights = [0.5 ** ((record.occurred_at - bases[rival]) / half_life) for rival in rivals]
    elif label.credit == "position" and count > 2:
        weights = [label.end_share, *[(1 - 2 * label.end_share) / (count - 2)] * (count - 2), label.end_share]
    return {rival: weight / sum(weights) for rival, weight in zip(rivals, weights, strict=True)}

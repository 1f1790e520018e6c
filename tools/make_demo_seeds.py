"""Writes the demo's seeds: a simulated shop, marketplace, card issuer and pumping station on 1 July 2025."""

import csv
import random
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import chain
from pathlib import Path

START = datetime(2025, 1, 1)
TODAY = datetime(2025, 7, 1)

Row = dict[str, object]


def after(moment: datetime, days: float) -> datetime:
    return moment + timedelta(minutes=round(days * 1440))


def known(moment: datetime) -> datetime | None:
    return moment if moment < TODAY else None


def shop(draw: random.Random, noise: random.Random) -> Iterator[tuple[str, Row]]:
    """Orders of clothes grow over the half year, so many are too young to have come back."""
    for number in range(1, 401):
        ordered_at = after(START, 181 * (number / 401) ** 0.6)
        risk, amount = round(draw.betavariate(2, 5), 2), round(draw.uniform(15, 140), 2)
        order = {"order_id": number, "customer_id": f"c{draw.randrange(150)}", "ordered_at": ordered_at}
        details = {"return_risk": risk, "country": draw.choice(["DE", "DE", "FR"]), "is_staff": draw.random() < 0.03}
        details["shadow_risk"] = round(0.3 * risk + 0.7 * noise.random(), 2)
        delivered_at = after(ordered_at, draw.uniform(1, 6) if draw.random() < 0.98 else 365)
        yield "orders", order | details | {"delivered_at": known(delivered_at)}
        returned_at = after(delivered_at, draw.triangular(3, 32, 16))
        booked_at = after(returned_at, draw.uniform(0.5, 4))
        if draw.random() < risk and booked_at < TODAY:
            times = {"returned_at": returned_at, "booked_at": booked_at}
            yield "returns", {"return_id": f"r{number}", "order_id": number, "refund": amount} | times


def visits(draw: random.Random) -> Iterator[tuple[str, Row]]:
    """Two recommenders share the visits. The new one sells more, but far more of it comes back."""
    for number in range(1, 1001):
        shown_at, version = after(START, 181 * number / 1001), draw.choice(["v1", "v2"])
        chance = round(draw.betavariate(2, 8 if version == "v1" else 4), 2)
        yield "visits", {"visit_id": number, "shown_at": shown_at, "recommender": version, "p_purchase": chance}
        if draw.random() > chance:
            continue
        is_returned = draw.random() < (0.15 if version == "v1" else 0.65)
        ending = ("return", draw.uniform(4, 28)) if is_returned else ("kept", 29.0)
        for kind, days in [("purchase", draw.uniform(0.01, 0.5)), ending]:
            if happened_at := known(after(shown_at, days)):
                event = {"event_id": f"{kind}-{number}", "visit_id": number}
                yield "visit_events", event | {"kind": kind, "happened_at": happened_at}


def searches(draw: random.Random) -> Iterator[tuple[str, Row]]:
    """A page shows three listings, best first or shuffled. Lower slots are seen less."""
    for number in range(1, 501):
        shown_at, bucket = after(START, 181 * number / 501), draw.choice(["ranked", "shuffled"])
        appeals = sorted((round(draw.betavariate(4, 4), 2) for _ in range(3)), reverse=True)
        order = [0, 1, 2] if bucket == "ranked" else draw.sample(range(3), 3)
        for slot, place in enumerate(order, 1):
            name, is_link = f"{number}-{slot}", bucket == "ranked" and draw.random() < 0.1
            listing = {"result_id": name, "shown_at": shown_at, "slot": slot, "bucket": "link" if is_link else bucket}
            yield "results", listing | {"appeal": appeals[place], "best_slot": place + 1}
            steps = [("click", appeals[place] / slot, 0.02, 0), ("purchase", 0.35, 9, draw.randrange(5, 90))]
            for kind, chance, days, price in steps:
                if draw.random() > chance:
                    break
                if happened_at := known(after(shown_at, draw.uniform(days / 4, days))):
                    event = {"event_id": f"{kind}-{name}", "result_id": name, "kind": kind}
                    yield "result_events", event | {"price": price, "happened_at": happened_at}


def cards(draw: random.Random) -> Iterator[tuple[str, Row]]:
    """A dispute is credited provisionally, and later upheld or denied. A declined payment cannot be disputed."""
    for number in range(1, 301):
        paid_at, risk = after(START, 181 * number / 301), round(draw.betavariate(1.2, 4), 2)
        action = "declined" if risk > 0.6 else "approved"
        payment = {"payment_id": f"p{number}", "card_id": f"k{draw.randrange(90)}", "paid_at": paid_at}
        statement = {"is_foreign": draw.random() < 0.2, "statement_at": known(datetime(2025, paid_at.month + 1, 1, 12))}
        yield "payments", payment | {"fraud_risk": risk, "action": action} | statement
        if action == "declined" or draw.random() > risk:
            continue
        filed_at = after(paid_at, draw.uniform(5, 44))
        dispute: Row = {"dispute_id": f"d{number}", "payment_id": f"p{number}", "filed_at": filed_at}
        finding = draw.choice(["error_confirmed"] * 3 + ["denied"])
        for stage, days in [("provisional_credit", 1.0), (finding, draw.uniform(5, 25))]:
            if after(filed_at, days) < TODAY:
                yield "disputes", dispute | {"stage": stage, "updated_at": after(filed_at, days)}


def pumps(draw: random.Random) -> Iterator[tuple[str, Row]]:
    """A pump is scored each week. A high score can bring a repair, and a failure can end its service."""
    for pump in range(1, 11):
        for week in range(25):
            checked_at, risk = after(START, 7 * week + pump / 24), round(draw.betavariate(1.2, 6), 2)
            yield (
                "pump_checks",
                {"check_id": f"{pump}-{week}", "pump": pump, "checked_at": checked_at, "failure_risk": risk},
            )
            is_repaired, fails = risk > 0.35 and draw.random() < 0.5, draw.random() < risk / 2
            kinds = ["repair"] if is_repaired else ["failure"] if fails else []
            kinds += ["removed"] if draw.random() < (0.15 if fails else 0.01) else []
            for place, kind in enumerate(kinds):
                happened_at = after(checked_at, 3 * place + draw.uniform(1, 3))
                yield (
                    "pump_events",
                    {"event_id": f"{kind}-{pump}-{week}", "pump": pump, "kind": kind, "happened_at": happened_at},
                )
            if "removed" in kinds:
                break


def write_seeds(folder: Path) -> None:
    tables: dict[str, list[Row]] = {}
    draws = [random.Random(seed) for seed in range(1, 7)]
    stories = shop(draws[0], draws[3]), cards(draws[1]), pumps(draws[2]), visits(draws[4]), searches(draws[5])
    for table, row in chain(*stories):
        tables.setdefault(table, []).append(row)
    for table, rows in tables.items():
        with (folder / f"labelclock_demo_{table}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]))

"""as_of_join as a loop. A time is nanoseconds since 1970, or an infinity."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Version:
    key: object
    right_time: float | None
    known_at: float | None
    valid_to: float | None
    is_deleted: bool
    priority: int
    value: int


def find_current_value(
    versions: Sequence[Version],
    key: object,
    left_time: float | None,
    *,
    known_at: bool = False,
    valid_to: bool = False,
    is_deleted: bool = False,
    order_by: bool = False,
    strict: bool = False,
    max_age: int | None = None,
) -> int | None:
    """Each boolean but `strict` says whether the call names that column."""
    if key is None or left_time is None or math.isinf(left_time):
        return None

    def has_passed(time: float) -> bool:
        return time < left_time if strict else time <= left_time

    available = [
        (row.right_time, known, row)
        for row in versions
        for known in [row.known_at if known_at else -math.inf]
        if row.key == key and row.right_time is not None and known is not None
        if has_passed(row.right_time) and has_passed(known)
    ]
    candidates = [
        (applies, known, row.priority if order_by else 0, row.value, is_deleted and row.is_deleted)
        for applies, known, row in available
        if not any(other_applies == applies and other_known > known for other_applies, other_known, _ in available)
        if not (valid_to and row.valid_to is not None and has_passed(row.valid_to))
    ]
    if not candidates:
        return None
    applies, _, _, value, is_tombstone = max(candidates)
    return None if is_tombstone or (max_age is not None and left_time - applies > max_age) else value

"""Keeps track of the stock in a warehouse."""

from __future__ import annotations

import json
from collections import (
    Counter,
    defaultdict as table,
)
from dataclasses import dataclass, field


@dataclass(order=True)
class Item:
    name: str
    price: float = 0.0
    tags: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.name!r:<20} ({self.price:.{2}f})"


def load(path, /, *, strict=False, **options):
    try:
        with open(path, "rb") as source:
            rows = json.load(source, **options)
    except (OSError, ValueError) as error:
        if strict:
            raise RuntimeError("cannot read " "the stock") from error
        return []
    finally:
        print("done", end="\n")
    return [Item(**row) for row in rows if row.get("price", 0) > 0]


def report(items, limit=1_000):
    by_tag, total = table(list), 0  # prices by tag
    for index, item in enumerate(sorted(items, key=lambda item: -item.price)):
        if not item.tags or index >= limit: continue
        first, *rest = item.tags
        by_tag[first][:0] = [item.price]
        total += item.price * 1.2 if rest else \
            item.price
    return {tag: sum(prices) / total for tag, prices in by_tag.items()}, Counter(by_tag)

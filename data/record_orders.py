#!/usr/bin/env python3
"""Times a small order service on SQLite, and prints a row of CSV for each request.

The service has two habits for pdist to find. Its cache holds only some of the customers, and it
copies its database every two seconds while a request waits.
"""
import functools
import json
import random
import sqlite3
import time
from datetime import datetime, timezone

REQUESTS = 4000
PAUSE_S = 0.004
BACKUP_EVERY_S = 2.0
CUSTOMERS = 500
CACHED_CUSTOMERS = 440
ORDERS = 20000

draw = random.Random(1)
database = sqlite3.connect(":memory:")


@functools.lru_cache(maxsize=CACHED_CUSTOMERS)
def orders_of(customer: int) -> list[tuple[int, float]]:
    return database.execute("SELECT id, total FROM orders WHERE customer = ?",
                            (customer,)).fetchall()


def back_up() -> None:
    copy = sqlite3.connect(":memory:")
    copy.executescript("\n".join(database.iterdump()))
    copy.close()


def main() -> None:
    database.execute("CREATE TABLE orders (id INTEGER PRIMARY KEY, customer, total)")
    database.executemany("INSERT INTO orders VALUES (?, ?, ?)",
                         ((i, i % CUSTOMERS, draw.uniform(1, 99)) for i in range(ORDERS)))
    for customer in range(CUSTOMERS):
        orders_of(customer)

    rows = ["timestamp,client,cache,latency_ms"]
    next_backup = time.monotonic() + BACKUP_EVERY_S
    for _ in range(REQUESTS):
        client, customer = draw.choice(["web", "ios", "android"]), draw.randrange(CUSTOMERS)
        hits = orders_of.cache_info().hits
        stamp = datetime.now(timezone.utc).isoformat(timespec="milliseconds")
        start = time.monotonic()
        if start >= next_backup:
            back_up()
            next_backup += BACKUP_EVERY_S
        json.dumps(orders_of(customer), indent=2)
        elapsed_ms = (time.monotonic() - start) * 1000
        cache = "hit" if orders_of.cache_info().hits > hits else "miss"
        rows.append(f"{stamp},{client},{cache},{elapsed_ms:.4f}")
        time.sleep(PAUSE_S)
    print("\n".join(rows))


if __name__ == "__main__":
    main()

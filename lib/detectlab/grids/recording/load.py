"""Visitors to our own shop, who browse in bursts with Pareto lengths and pauses."""

import contextlib
import http.client
import random
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

LOOPBACK = "127.0.0.1"
PAGE_WEIGHTS = {"product": 5, "catalogue": 3, "search": 1, "checkout": 1}
PARETO_SHAPE = 1.5
SHORTEST_SPELL, LONGEST_SPELL = 0.4, 8.0  # seconds
THINKING = 0.1  # seconds between a visitor's requests, which bounds their rate
MOST_REQUESTS = 5_000  # for each visitor


def get(port: int, path: str) -> int:
    """The response's status."""
    with contextlib.closing(http.client.HTTPConnection(LOOPBACK, port, timeout=5)) as connection:
        connection.request("GET", path)
        response = connection.getresponse()
        response.read()
        return response.status


@contextlib.contextmanager
def visiting(port: int, visitors: int, seed: int) -> Iterator[Counter[int]]:
    """Load for as long as the block lasts. Afterwards the counter holds the statuses."""
    stop, statuses = threading.Event(), Counter[int]()
    with ThreadPoolExecutor(visitors) as pool:
        try:
            visits = [
                pool.submit(_visit, port, random.Random(seed + n), stop) for n in range(visitors)
            ]
            yield statuses
        finally:
            stop.set()
    for visit in visits:
        statuses.update(visit.result())


def spell(rng: random.Random) -> float:
    return min(SHORTEST_SPELL * rng.paretovariate(PARETO_SHAPE), LONGEST_SPELL)


def _visit(port: int, rng: random.Random, stop: threading.Event) -> list[int]:
    statuses: list[int] = []
    while not stop.wait(spell(rng)) and len(statuses) < MOST_REQUESTS:
        leave = time.monotonic() + spell(rng)
        while time.monotonic() < leave and not stop.wait(THINKING):
            (page,) = rng.choices(list(PAGE_WEIGHTS), list(PAGE_WEIGHTS.values()))
            try:
                statuses.append(get(port, f"/{page}/?id={rng.randint(1, 4000)}"))
            except (OSError, http.client.HTTPException):
                statuses.append(0)
    return statuses

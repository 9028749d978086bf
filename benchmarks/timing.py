"""Timing, and the Markdown tables that the benchmarks print."""

import time


def seconds(work, clock=time.process_time, budget=1.0):
    """The best of as many runs as fit in the budget, and of one at least."""
    times = []
    while not times or sum(times) < budget:
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*titles):
    print()
    row(*titles)
    row(*["---"] * len(titles))


def figure(ratio):
    return f"{ratio:.2f}" if ratio < 1 else f"{ratio:.1f}" if ratio < 10 else f"{ratio:.0f}"


def against(ratio, target, *, at_least=False):
    """A ratio, in bold where it misses its target."""
    is_met = ratio >= target if at_least else ratio <= target
    return figure(ratio) if is_met else f"**{figure(ratio)}**"

"""Measure oblique trees, and print the tables of docs/oblique.md.

peers    accuracy and leaves on the eleven sets that tsdt's defaults were chosen on
further  the same on five other sets
paper    the experiment that the paper describes: directions × criterion × pruning, by set
finders  how near each finder comes to the best hyperplane, on tiny random tables
speed    paper and tsdt on 20,000 × 16, against cart
"""

import argparse
import itertools
import os
import random
from statistics import fmean
from typing import NamedTuple

import numpy as np
from oblique_learners import COMPARED, ours
from oblique_sets import ELEVEN, FURTHER
from sklearn.model_selection import RepeatedStratifiedKFold

import exactree as et
from exactree.criteria import GINI
from exactree.directions.names import FINDERS


class Result(NamedTuple):
    """Means over the folds."""

    accuracy: float
    leaves: float
    seconds: float

    def __str__(self):
        return f"{self.accuracy:.1f} / {self.leaves:.1f}"


def timed(function, *arguments, **options):
    """The result, and the CPU time of this process and its children."""
    before = sum(os.times()[:4])
    return function(*arguments, **options), sum(os.times()[:4]) - before


def cross_validated(learn, X, y, repeats):
    scores = []
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=repeats, random_state=0)
    for train, test in folds.split(X, y):
        (predicted, leaves), seconds = timed(learn, X[train], y[train], X[test])
        scores.append((100 * np.mean(np.array(predicted) == y[test]), leaves, seconds))
    return Result(*np.mean(scores, axis=0))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells):
    row(*cells)
    row(*["---"] * len(cells))


def overall(results):
    """Mean accuracy and leaves, and the time of one fit on each set."""
    accuracies, leaves, seconds = zip(*results, strict=True)
    return Result(fmean(accuracies), fmean(leaves), sum(seconds))


def compare(sets, learners, repeats=2):
    heading("accuracy, % / leaves", *learners)
    table = []
    for name, load in sets.items():
        X, y = load()
        table.append([cross_validated(learn, X, y, repeats) for learn in learners.values()])
        row(name, *table[-1])
    totals = list(map(overall, zip(*table, strict=True)))
    row("**mean**", *(f"**{total.accuracy:.2f} / {total.leaves:.1f}**" for total in totals))
    row("CPU seconds, one fit on each set", *(f"{total.seconds:.1f}" for total in totals))
    return dict(zip(learners, totals, strict=True))


def paper(names=("iris", "wine", "breast cancer 683", "glass", "balance")):
    """The `paper` dialect in each set-up. Balance is generated, with a slanted boundary."""
    tables = {name: ELEVEN[name]() for name in names}
    heading("criterion", "pruning", "directions", *names, "mean", "without balance", "leaves")
    lists = [["axes"], ["pca"], ["ica"], ["axes", "pca"], ["axes", "ica"]]
    for criterion, prune, finders in itertools.product(
        ["gini", "gain_ratio"], ["ebp", "ccp"], lists
    ):
        learn = ours("paper", directions=finders, criterion=criterion, prune=prune)
        results = {name: cross_validated(learn, *table, 1) for name, table in tables.items()}
        every = overall(results.values())
        measured = overall(result for name, result in results.items() if name != "balance")
        figures = [result.accuracy for result in (*results.values(), every, measured)]
        row(criterion, prune, ", ".join(finders), *(f"{x:.1f}" for x in (*figures, every.leaves)))


def root_gain(X, y, finder):
    tree = et.fit(X, y, directions=finder, max_depth=1)
    return GINI.score([tree.nodes[child].counts for child in tree.nodes[0].children])


def finders(tables=50):
    """Two overlapping classes of 12 rows, in three correlated columns."""
    source, gains = random.Random(0), []
    y = [0, 1] * 12
    for _ in range(tables):
        shift = [source.gauss(0, 1) for _ in range(3)]
        shared = [source.gauss(0, 1) for _ in y]
        X = [
            [round(source.gauss(common + label * step, 1), 2) for step in shift]
            for label, common in zip(y, shared, strict=True)
        ]
        gains.append({name: root_gain(X, y, name) for name in FINDERS})
    heading("finder", "share of the best gain, %", "tables where it is the best, %")
    for name in FINDERS:
        shares = [gain[name] / gain["exhaustive"] for gain in gains]
        row(name, f"{100 * fmean(shares):.0f}", f"{100 * shares.count(1) / tables:.0f}")


def speed():
    from datasets import letter, synthetic

    learners = {
        "paper": {"dialect": "paper"},
        "tsdt, unpruned": {"dialect": "tsdt", "prune": "none"},
        "tsdt": {"dialect": "tsdt"},
    }
    heading("CPU seconds (cart trees)", "cart", *learners)
    for name, (X, y) in {"letter": letter(), "synthetic": synthetic(20_000, 16)}.items():
        cart = min(timed(et.fit, X, y)[1] for _ in range(3))
        seconds = [timed(et.fit, X, y, **options)[1] for options in learners.values()]
        row(name, f"{cart:.2f}", *(f"{each:.1f} ({each / cart:.0f})" for each in seconds))


EXPERIMENTS = {
    "peers": lambda: compare(ELEVEN, COMPARED),
    "further": lambda: compare(FURTHER, COMPARED, repeats=1),
    "paper": paper,
    "finders": finders,
    "speed": speed,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("experiment", choices=EXPERIMENTS)
    EXPERIMENTS[parser.parse_args().experiment]()

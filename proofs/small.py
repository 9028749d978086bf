"""Every small data set, once for each way that it can look to a learner."""

from itertools import combinations_with_replacement, permutations, product


def _has_no_gaps(cells):
    known = set(cells) - {None}
    return known == set(range(len(known)))


def data_sets(most_rows, columns, classes, weights=(1,)):
    """Each (X, y, weights) of two rows or more and two classes or more, up to symmetry.

    `columns` lists the values of each column: 0, 1, 2 and so on, and perhaps None. Data sets are
    the same if they differ only in the order of the rows, in the names of the classes, or by
    moving a column's values without reordering them.
    """
    records = list(product(range(classes), product(*columns), weights))
    place = {record: i for i, record in enumerate(records)}
    renamings = [
        [place[order[label], x, weight] for label, x, weight in records]
        for order in permutations(range(classes))
    ]
    for size in range(2, most_rows + 1):
        for chosen in combinations_with_replacement(range(len(records)), size):
            y, X, w = zip(*map(records.__getitem__, chosen), strict=True)
            if (
                y[0] == 0 < y[-1]
                and all(map(_has_no_gaps, zip(*X, strict=True)))
                and all(sorted(map(new.__getitem__, chosen)) >= list(chosen) for new in renamings)
            ):
                yield X, y, w

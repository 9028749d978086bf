"""Small data, written as the specification writes it."""

from fractions import Fraction
from itertools import product

import exactree as et
from exactree.evaluation import confusion


def along_a_line(labels, start=0):
    """One numeric attribute, and a record of each of these classes in turn."""
    return et.as_dataset([[x] for x in range(start, start + len(labels))], list(labels))


def points(classes):
    """From {(x, y, ...): class}."""
    return et.as_dataset(list(classes), list(classes.values()))


def truth_table(inputs, function):
    return points({bits: function(*bits) for bits in product((0, 1), repeat=inputs)})


def errors(tree, data):
    return confusion(tree, data).error * len(data)


def root_test(tree):
    """(The attribute, the threshold) of a univariate root."""
    return tree.nodes[0].test.normal.axis, tree.nodes[0].test.threshold


def to_places(value, places=3):
    return round(float(value), places)


XOR = truth_table(2, lambda a, b: "AB"[a ^ b])
HALF = Fraction(1, 2)

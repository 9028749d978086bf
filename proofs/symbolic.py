"""The three arguments that the proofs end in. None of them evaluates anything numerically.

An identity holds if its numerator expands to zero. An inequality holds if every coefficient has
the right sign, or if it is linear in each of the `cases` and a linear program finds no exception.
"""

from functools import cache, partial
from itertools import combinations_with_replacement, product

import sympy
from sympy.solvers.simplex import linprog

from exactree import criteria


def positive(name, count):
    return list(sympy.symbols(f"{name}:{count}", positive=True))


def real(name, count):
    return list(sympy.symbols(f"{name}:{count}", real=True))


def table(children, classes):
    """A count table of distinct positive symbols."""
    return [positive(f"n{j}_", classes) for j in range(children)]


def tables_with_zeros(children, classes):
    """Every way for cells of such a table to be 0, up to the order of the classes, but not all."""
    cells = table(children, classes)
    for columns in combinations_with_replacement(product((1, 0), repeat=children), classes):
        if any(map(any, columns)):
            yield [[n * columns[i][j] for i, n in enumerate(row)] for j, row in enumerate(cells)]


def log2(x):
    return sympy.log(x) / sympy.log(2)


def impurity_named(name, case=None):
    """The package's own impurity, given the logarithm or the maximum that symbols need."""
    if name == "entropy":
        return partial(criteria.entropy, log2=log2)
    if name == "error":
        return partial(criteria.classification_error, maximum=case.maximum)
    return criteria.gini


def mass(impurity, counts):
    return sum(counts) * impurity(counts) if any(counts) else 0


@cache
def _log_of_factors(x):
    """log(ab/c) as log a + log b − log c, where each factor is plainly positive."""
    factors = sympy.factor(x).as_powers_dict()
    if not all(factor.is_positive for factor in factors):
        return sympy.log(x)
    return sum(sympy.expand_log(power * sympy.log(f), factor=True) for f, power in factors.items())


def _fraction(expression):
    split = sympy.sympify(expression).replace(sympy.log, _log_of_factors)
    return sympy.together(split).as_numer_denom()


def _polynomial(expression):
    """The expansion, over symbols and functions of them. It is None if there is a root."""
    ring = sympy.ring(list(expression.atoms(sympy.Symbol, sympy.Function)), sympy.QQ)[0]
    try:
        return ring.from_expr(expression)
    except ValueError:
        return None


def is_zero(expression):
    top, bottom = _fraction(expression)
    expanded = _polynomial(top)
    return bottom != 0 and (sympy.expand(top) if expanded is None else expanded) == 0


def _has_no_negative_term(expression):
    expanded = _polynomial(expression)
    return expanded is not None and all(
        coefficient > 0
        and all(x.is_positive or n % 2 == 0 for x, n in zip(expanded.ring.symbols, m, strict=True))
        for m, coefficient in expanded.terms()
    )


def is_nonnegative(expression):
    """True only with a certificate: a quotient of two sums of terms that are never negative."""
    return all(map(_has_no_negative_term, _fraction(expression)))


def is_positive(expression):
    symbols = sympy.sympify(expression).free_symbols
    is_plain = is_nonnegative(expression) and all(symbol.is_positive for symbol in symbols)
    return is_plain and not is_zero(expression)


def _can_all_be_positive(forms):
    """Whether some positive values make each of these linear forms positive."""
    symbols = sorted(set().union(*(form.free_symbols for form in forms)), key=str)
    assert all(symbol.is_positive for symbol in symbols)
    slopes, constants = sympy.linear_eq_to_matrix(forms, symbols)
    rows = slopes.row_join(-constants).col_join(sympy.eye(len(symbols) + 1)).tolist()
    # Maximise t ≤ 1, subject to t ≤ each form and each variable, with the constant as one more.
    only_t = [0] * (len(symbols) + 1) + [1]
    limits = [[-x for x in row] + [1] for row in rows] + [only_t]
    return linprog([-x for x in only_t], limits, [0] * len(rows) + [1])[0] < 0


class Case:
    """One way for the comparisons in some code to fall. Ties follow by continuity."""

    def __init__(self, script):
        self.script, self.taken, self.assumed = script, [], []

    def either(self):
        """True in some cases, and False in the others."""
        done = len(self.taken)
        self.taken.append(self.script[done] if done < len(self.script) else True)
        return self.taken[-1]

    def exceeds(self, a, b):
        top, bottom = _fraction(a - b)
        assert is_positive(bottom)
        form = sympy.expand(top)
        if -form in self.assumed or is_nonnegative(-form):
            return False
        if form in self.assumed or is_nonnegative(form):
            return True
        self.assumed.append(form if self.either() else -form)
        return self.taken[-1]

    def maximum(self, values):
        largest, *others = values
        for value in others:
            largest = value if self.exceeds(value, largest) else largest
        return largest

    @property
    def is_impossible(self):
        return bool(self.assumed) and not _can_all_be_positive(self.assumed)

    def shows_zero(self, expression):
        return is_zero(expression) or self.is_impossible

    def shows_nonnegative(self, expression):
        if is_nonnegative(expression):
            return True
        top, bottom = sympy.cancel(expression).as_numer_denom()
        return is_positive(bottom) and not _can_all_be_positive([*self.assumed, -top])


def cases():
    """Repeat the body of a loop until every comparison that it makes has gone both ways."""
    scripts = [[]]
    while scripts:
        case = Case(scripts.pop())
        yield case
        scripts += [[*case.taken[:i], False] for i in range(len(case.script), len(case.taken))]

"""The notes' §6: estimating how well a learner generalises."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from statistics import NormalDist

from exactree.checks import choice, inside, share, whole
from exactree.data import Dataset, Records
from exactree.data.sampling import Division, bootstrap, holdout, k_fold
from exactree.dialect import Dialect, Engine
from exactree.errors import OptionError
from exactree.exact import Rational
from exactree.parallel import run_each
from exactree.tree.accuracy import Confusion as Confusion
from exactree.tree.accuracy import Evaluation as Evaluation
from exactree.tree.accuracy import confusion as confusion
from exactree.two_stage import induce

METHODS = ("cv", "holdout", "bootstrap")


def bootstrap_632(out_of_bag: Sequence[Fraction], on_all_rows: Fraction) -> Fraction:
    """(1/b) Σ (0.632·εᵢ + 0.368·acc_s), where εᵢ is an accuracy (erratum E19).  [EVAL-5]"""
    terms = [Fraction(632, 1000) * each + Fraction(368, 1000) * on_all_rows for each in out_of_bag]
    return sum(terms, Fraction(0)) / len(terms)


def to_decimal(value: Rational) -> Decimal:
    """A rational, rounded to the current decimal precision."""
    return Decimal(value.numerator) / value.denominator


def upper_quantile(tail: Rational) -> Decimal:
    """The z that a standard normal exceeds with this chance: a double, read as a decimal."""
    if not 0 < float(tail) < 1:
        raise OptionError("the confidence is too close to 0 or 1 to give a normal quantile")
    return Decimal(repr(0 - NormalDist().inv_cdf(float(tail))))


def wilson_limits(
    acc: Decimal, n: Decimal, z: Decimal, sqrt: Callable[[Decimal], Decimal] = Decimal.sqrt
) -> tuple[Decimal, Decimal]:
    """(2N·acc + z² ± z√(z² + 4N·acc − 4N·acc²)) / 2(N + z²).  [EVAL-6]"""
    centre = 2 * n * acc + z**2
    spread = z * sqrt(z**2 + 4 * n * acc * (1 - acc))
    return (centre - spread) / (2 * (n + z**2)), (centre + spread) / (2 * (n + z**2))


def accuracy_interval(
    accuracy: float | Rational, records: int, level: float | Rational = Fraction(95, 100)
) -> tuple[float, float]:
    """The true accuracies under which the observed one is unsurprising (erratum E21).  [EVAL-6]"""
    z = upper_quantile(Fraction(1 - inside(0, 1)("level", level), 2))
    with localcontext(Context(prec=60)):
        observed, n = share("accuracy", accuracy), whole(1)("records", records)
        low, high = wilson_limits(to_decimal(observed), to_decimal(n), z)
    return float(low), float(high)


def tested(shared: tuple[Dataset, Dialect, Engine], division: Division) -> Confusion:
    """Train on one part of the rows, pruning and all, and test on the other.  [EVAL-1]"""
    (data, rules, engine), (training, testing) = shared, division
    return confusion(induce(data.take(training), rules, engine), data.take(testing))


def estimate(
    data: Dataset,
    rules: Dialect,
    engine: Engine,
    *,
    method: str,
    folds: int,
    repeats: int,
    stratified: bool,
    test_share: float | Rational,
    samples: int,
    level: float | Rational,
) -> Evaluation:
    """The accuracy on new records, by holdout, cross-validation or the bootstrap.  [EVAL-1]"""
    certainty, kind = inside(0, 1)("level", level), "stratified " * stratified
    rows = len(Records.of(data))
    if choice(METHODS)("method", method) == "cv":
        folds, repeats = whole(2)("folds", folds), whole(1)("repeats", repeats)
        divisions = list(k_fold(data, folds, rules.seed, repeats=repeats, stratified=stratified))
        words = f"{kind}{folds}-fold cross-validation" + f", {repeats} times" * (repeats > 1)
    elif method == "holdout":
        part = inside(0, 1)("test_share", test_share)
        divisions = [holdout(data, part, rules.seed, stratified=stratified)]
        rows = len(divisions[0][1])
        words = f"{kind}holdout of {rows:,} rows"
    else:
        divisions = list(bootstrap(data, whole(1)("samples", samples), rules.seed))
        words = f".632 bootstrap, {samples} sample" + "s" * (samples != 1)
    results = []
    for result in run_each(engine.executor, tested, (data, rules, engine.alone()), divisions):
        results.append(result)
        engine.announce(result)
    tree = induce(data, rules, replace(engine, observer=None))
    training, pooled = confusion(tree, data), sum(results[1:], results[0])
    accuracies = tuple(result.accuracy for result in results)
    if method == "bootstrap":
        accuracy, interval = bootstrap_632(accuracies, training.accuracy), None
    else:
        accuracy, interval = pooled.accuracy, accuracy_interval(pooled.accuracy, rows, certainty)
    return Evaluation(
        f"{words}, seed {rules.seed}",
        *(accuracy, accuracies, pooled, training, tree.leaf_count, certainty, interval),
    )

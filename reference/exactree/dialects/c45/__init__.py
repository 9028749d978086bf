"""The rules of C4.5 Release 8, and of Weka's variant of it, J48."""

from dataclasses import replace
from fractions import Fraction

from exactree.criteria import GAIN_RATIO
from exactree.dialect import Dialect
from exactree.dialects.c45.bounds import c45, j48
from exactree.dialects.c45.collapse import Collapse
from exactree.dialects.c45.missing import FractionalCases
from exactree.dialects.c45.placement import SnappedInSinglePrecision, SnappedWithTolerance
from exactree.dialects.c45.selection import AboveAverageGain
from exactree.pruning import ErrorBased
from exactree.tree import Preprocessing, Voting

LEAST_GAP = 1e-5
PRUNING_SLACK = Fraction(1, 10)
WEKA_TOLERANCE = Fraction(1, 10**6)


def below_upper_less_gap(below: float, above: float) -> bool:
    """C4.5 cuts between neighbours if a < b − 10⁻⁵, in doubles.  [C45-3]"""
    return below < above - LEAST_GAP


def lower_plus_gap_below(below: float, above: float) -> bool:
    """J48 cuts between neighbours if a + 10⁻⁵ < b, in doubles.  [J48-3]"""
    return below + LEAST_GAP < above


# [C45-9]
_C45_PRUNING = ErrorBased(bound=c45, slack=PRUNING_SLACK, labelling="sticky")

# [C45-1]
C45 = Dialect(
    "c45",
    preprocessing=Preprocessing(float32=True),
    nominal_split="multiway",
    ordinal_split="multiway",
    separates=below_upper_less_gap,
    criterion=GAIN_RATIO,
    selection=AboveAverageGain(least_information=Fraction(1, 1000)),
    placement=SnappedInSinglePrecision(),
    missing=FractionalCases(),
    collapse=Collapse(),
    pruning=_C45_PRUNING,
    pruners={"ebp": _C45_PRUNING},
    voting=Voting(empty_leaf_inherits=False),
    precision=Fraction(1, 2**23),
)

# [J48-8]
_J48_PRUNING = ErrorBased(bound=j48, slack=PRUNING_SLACK + WEKA_TOLERANCE)

# [J48-1]
J48 = replace(
    C45,
    name="j48",
    preprocessing=Preprocessing(),
    separates=lower_plus_gap_below,
    selection=AboveAverageGain(tolerance=WEKA_TOLERANCE, takes_zero_gain=False, counts_rows=True),
    placement=SnappedWithTolerance(WEKA_TOLERANCE),
    collapse=Collapse(top_down=True),
    pruning=_J48_PRUNING,
    pruners={"ebp": _J48_PRUNING},
    voting=Voting(tolerance=WEKA_TOLERANCE),
    precision=Fraction(1, 2**52),
)

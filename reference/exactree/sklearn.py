"""exactree behind scikit-learn's interface."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

from exactree.api import fit
from exactree.data import Label, as_dataset, frames
from exactree.data.cells import as_label, distinct
from exactree.data.ingest import Column
from exactree.data.sources import require_one_order
from exactree.dialect import Dialect
from exactree.dialects import OPTIONS
from exactree.errors import OptionError
from exactree.tree import prediction

try:
    import numpy as np
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data
except ImportError:
    raise ImportError('exactree.sklearn needs scikit-learn: pip install ".[sklearn]"') from None


@dataclass(repr=False, eq=False)
class ExactTreeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The canonical tree of a dialect, for pipelines and grid search.

    The parameters are those of `exactree.fit`, where None keeps the dialect's own rule, and
    `options` holds any of the rarer ones. `nominal`, `numeric` and `ordinal` are those of
    `as_dataset`. After `fit`, `tree_` is an `exactree.Tree`.
    """

    dialect: str | Dialect = "cart"
    _: KW_ONLY
    criterion: str | None = None
    max_depth: int | None = None
    max_leaves: int | None = None
    min_split: int | None = None
    min_leaf: int | None = None
    min_weight_fraction_leaf: float | None = None  # `min_leaf_share`, by scikit-learn's name
    min_gain: float | None = None
    nominal_split: str | None = None
    directions: Any = None
    prune: str | None = None
    alpha: float | None = None
    confidence: float | None = None
    penalty: float | None = None
    seed: int | None = None
    class_weight: str | Mapping[Any, float] | None = None
    options: Mapping[str, Any] | None = None
    nominal: Sequence[Column] = ()
    numeric: Sequence[Column] = ()
    ordinal: Mapping[Column, Sequence[Label]] | None = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. Text and categorical columns need no encoding, and NaN is missing."""
        X = _checked(X)
        validate_data(self, X, y, skip_check_array=True)
        require_one_order(X=X, y=y, sample_weight=sample_weight)
        name, y = _target(y)
        check_classification_targets(known := _known(y))
        classes = np.unique(known)
        data = as_dataset(
            X,
            y,
            None if sample_weight is None else np.asarray(sample_weight),
            nominal=self.nominal,
            numeric=self.numeric,
            ordinal=self.ordinal,
            classes=classes.tolist(),
        )
        data = replace(data, target=name) if isinstance(name, str) else data
        self.tree_, self.classes_ = fit(data, dialect=self.dialect, **self._options()), classes
        return self

    def predict(self, X: Any) -> Any:
        X = self._rows(X)
        return self.classes_[prediction.labels(self.tree_, self.tree_.prepare(X))]

    def predict_proba(self, X: Any) -> Any:
        """The class shares as doubles, in the order of `classes_`."""
        X = self._rows(X)
        shares = self.tree_.class_shares(X)
        # The rows of one leaf share one tuple, which is converted once.
        distinct = {id(row): row for row in shares}
        doubles = {key: list(map(float, row)) for key, row in distinct.items()}
        return np.array([doubles[id(row)] for row in shares])

    def _options(self) -> dict[str, Any]:
        given = self.get_params(deep=False) | {"min_leaf_share": self.min_weight_fraction_leaf}
        named = {name: given[name] for name in OPTIONS if given.get(name) is not None}
        for name in named.keys() & dict(self.options or {}):
            raise OptionError(f"{name} is given both as a parameter and in options")
        return named | dict(self.options or {})

    def _rows(self, X: Any) -> Any:
        check_is_fitted(self, "tree_")
        return validate_data(self, _checked(X), reset=False, skip_check_array=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags


def _target(y: Any) -> tuple[object, Any]:
    """The target's name, and its labels. A band of `pandas.cut` is its text."""
    if isinstance(y, list | tuple) and any(as_label(label) is None for label in y):
        y = np.array(y, dtype=object)  # or NaN among text would become the class "nan"
    series, labels = frames.series_of(y), column_or_1d(y, warn=True)
    if labels.dtype == object:
        labels = np.array(list(map(as_label, labels)), dtype=object)
    return series and (series[0].name or None), labels


def _known(labels: Any) -> Any:
    """The labels that are not missing. If none is, scikit-learn's check says so."""
    if labels.dtype.kind in "OU":
        classes = set(distinct(cells := labels.tolist(), "y"))
        known = np.array([label for label in cells if label in classes])
    else:
        known = labels[labels == labels]
    return known if len(known) else labels


def _checked(X: Any) -> Any:
    """Frames and lists stay as they are: one array would turn their numbers into text."""
    if frames.series_of(X) is not None and len(getattr(X, "shape", ())) == 2:
        return X
    matrix = check_array(X, accept_sparse=True, dtype=None, ensure_all_finite=False)
    return X if isinstance(X, list | tuple) else matrix

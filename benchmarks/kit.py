"""The CPU time of `check_learner` on scikit-learn, as a multiple of scikit-learn's own.

The fits of a whole check are counted three ways: all of them, with those for laws and for
shrinking; one fit and one prediction for each example; and one fit alone.
"""

import time
import warnings

import numpy as np
import sklearn
from sklearn.tree import DecisionTreeClassifier

from exactree.testing import check_learner

EXAMPLES = 1000


class Timed(DecisionTreeClassifier):
    seconds = {"fit": [], "predict": []}  # noqa: RUF012 (copies of the estimator share it)

    def _timed(self, step, *arguments, **keywords):
        start = time.process_time()
        result = getattr(super(), step)(*arguments, **keywords)
        self.seconds[step].append(time.process_time() - start)
        return result

    def fit(self, X, y, sample_weight=None):
        return self._timed("fit", X, y, sample_weight=sample_weight)

    def predict(self, X):
        return self._timed("predict", X)


def main():
    warnings.simplefilter("ignore")
    DecisionTreeClassifier().fit([[0], [1]], [0, 1])  # imports are not counted
    start = time.process_time()
    result = check_learner(Timed(), examples=EXAMPLES)
    total = time.process_time() - start
    fits, predictions = Timed.seconds["fit"], Timed.seconds["predict"]
    own = {
        f"all {len(fits):,} fits and {len(predictions):,} predictions": sum(fits + predictions),
        "a fit and a prediction for each example": EXAMPLES
        * (np.mean(fits) + np.mean(predictions)),
        "a fit for each example": EXAMPLES * np.mean(fits),
    }
    print(f"scikit-learn {sklearn.__version__}, {result.summary}, in {total:.2f} s")
    for what, seconds in own.items():
        print(f"{total / seconds:5.1f}x  {seconds:.2f} s  {what}")


if __name__ == "__main__":
    main()

"""scikit-learn's DecisionTreeClassifier, with no hint."""

from sklearn.tree import DecisionTreeClassifier

from exactree.testing import check_learner


def check(**arguments):
    return check_learner(DecisionTreeClassifier(), must_pass=False, **arguments)


if __name__ == "__main__":
    print(check())

"""scikit-learn 1.10, which needs a newer Python than the project does."""

import json
import os
import subprocess

import pytest

from tests import outside


@pytest.mark.thorough
@pytest.mark.clause("SK-8")
def test_categorical_splits_are_judged():
    python = os.environ.get("EXACTREE_NEW_SKLEARN") or outside.absent("scikit-learn 1.10")
    script = outside.ROOT / "tests" / "peers" / "sklearn_1_10.py"
    environment = os.environ | {"PYTHONPATH": str(outside.ROOT / "reference")}
    output = subprocess.check_output([python, "-P", script, "20"], env=environment)
    assert json.loads(output) == [105, [], [["violates", "GAIN-4", "1/2"]]]

"""The outcome of an evaluation, as text and as JSON."""

import json
from dataclasses import dataclass
from fractions import Fraction

from exactree.evaluation.measures import Confusion
from exactree.exact import Rational, spell
from exactree.layout import aligned
from exactree.tree.text import shown, shown_count


@dataclass(frozen=True)
class Evaluation:
    method: str  # in words, with its settings
    accuracy: Fraction  # the method's estimate for new records
    accuracies: tuple[Fraction, ...]  # of each fold or sample
    confusion: Confusion  # summed over the tested rows
    training: Confusion  # of the tree that is grown on all rows
    leaves: int  # of that tree
    level: Rational
    interval: tuple[float, float] | None  # None where no count of test records applies

    def __str__(self) -> str:
        figures = {
            "training error": self.training.error,
            "estimated generalisation error": 1 - self.accuracy,
            "estimated accuracy": self.accuracy,
        }
        facts = [["method", self.method], ["leaves, on all rows", str(self.leaves)]]
        for name, value in figures.items():
            facts.append([name, f"{float(value):.4f}" + f" = {value}" * (len(str(value)) < 20)])
        if self.interval is not None:
            low, high = self.interval
            facts.append([f"{spell(100 * self.level)}% interval", f"{low:.4f} to {high:.4f}"])
        names = list(map(shown, self.confusion.classes))
        rows = [
            [name, *map(shown_count, row)]
            for name, row in zip(names, self.confusion.matrix, strict=True)
        ]
        matrix = aligned([["true \\ predicted", *names], *rows], right=range(1, len(names) + 1))
        return f"{aligned(facts)}\n\n{matrix}"

    def to_json(self) -> str:
        fields = {
            "method": self.method,
            "accuracy": str(self.accuracy),
            "accuracies": list(map(str, self.accuracies)),
            "training_error": str(self.training.error),
            "leaves": self.leaves,
            "level": spell(self.level),
            "interval": self.interval,
            "classes": self.confusion.classes,
            "confusion": [list(map(spell, row)) for row in self.confusion.matrix],
        }
        return json.dumps(fields, ensure_ascii=False, indent=1) + "\n"

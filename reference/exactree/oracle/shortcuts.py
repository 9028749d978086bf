"""What a peer's shortcuts cost a model: one departure for each, and not one for each node."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from exactree.oracle.findings import Finding, Verdict


@dataclass
class Shortcuts:
    """By shortcut: its costliest node, its number of nodes, and the gain that they lost."""

    tallies: dict[tuple[str, str], tuple[Finding, int, float]] = field(default_factory=dict)

    def without_shortcuts(self, findings: list[Finding]) -> list[Finding]:
        """Count a tree's shortcuts, which are its departures with a cost, and give the rest."""
        others = []
        for finding in findings:
            is_departure = finding.verdict is Verdict.CONFORMS and finding.gap is not None
            if is_departure and finding.tree.schema.is_numeric:
                self._add(finding)
            else:
                others.append(finding)
        return others

    def _add(self, departure: Finding) -> None:
        key, cost = (departure.clause, departure.message), float(departure.gap or 0)
        costliest, nodes, lost = self.tallies.get(key, (departure, 0, 0.0))
        costliest = departure if cost > float(costliest.gap or 0) else costliest
        self.tallies[key] = costliest, nodes + 1, lost + cost

    def departures(self) -> Iterator[Finding]:
        """[BOOST-6]"""
        for costliest, nodes, lost in self.tallies.values():
            cost = f"a gain of {lost:.6g}" if lost else "no gain"
            where = f"at {nodes:,} nodes, of which this is the {'costliest' if lost else 'first'}"
            summary = f"; that cost {cost} {where if nodes > 1 else 'at this one node'}"
            yield replace(costliest, message=costliest.message + summary)

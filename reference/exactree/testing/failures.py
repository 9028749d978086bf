"""A folder of past failures: an input in each file, as `--case` takes it.  [KIT-16]"""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from exactree.saving import write_atomically
from exactree.testing.cases import Case
from exactree.testing.results import Fault
from exactree.tree.loading import parse_json


def past_failures(folder: Path) -> list[Case]:
    """The inputs in the folder. It is made now, so that a bad path is known before the search."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = sorted(folder.glob("*.json"))
    return [Case.from_fields(parse_json(path.read_bytes(), f"input {path}")) for path in paths]


def save_failures(folder: Path, faults: Iterable[Fault]) -> None:
    """A file is named for its content, so that branches which add files do not conflict."""
    for fault in faults:
        document = json.dumps(fault.case.to_fields()) + "\n"
        digest = hashlib.sha256(document.encode()).hexdigest()[:12]
        write_atomically(folder / f"{fault.clause}-{digest}.json", document)

"""The vector files. They hold the ids and the inputs; only the answers are computed."""

import json
from pathlib import Path
from typing import Any

from exactree.errors import OptionError
from exactree.vectors.tasks import TASKS

TOPICS = ("criteria", "splits", "trees", "hyperplanes", "pruning", "intervals")
SCHEMA = "vectors.schema.json"


def published(name: str) -> str:
    """The text of a topic's file or of the schema, from the wheel or else from a checkout."""
    package = Path(__file__).parent
    folder = package / "published"
    if not folder.is_dir():
        folder = package.parents[2] / "spec" / ("schemas" if name == SCHEMA else "vectors")
    return (folder / name).read_text(encoding="utf-8")


def load(topic: str) -> dict[str, Any]:
    """A topic's file, parsed."""
    if topic not in TOPICS:
        raise OptionError(f"unknown topic {topic!r}; choose from {', '.join(TOPICS)}")
    return dict(json.loads(published(f"{topic}.json")))


def _answered(vector: dict[str, Any]) -> dict[str, Any]:
    answer, *others = TASKS[vector["task"]](vector["input"])
    return vector | {"answer": answer, "also_legal": others}


def regenerated(document: dict[str, Any]) -> str:
    """A file's text with every answer computed afresh, and one mistake or vector to a line."""
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    header = {key: document[key] for key in ("format", "version", "topic")}
    mistakes = [f"{encode(name)}:{encode(text)}" for name, text in document["mistakes"].items()]
    vectors = [encode(_answered(vector)) for vector in document["vectors"]]
    opening = encode(header | {"count": len(vectors)}).removesuffix("}")
    lines = [f'{opening},"mistakes":{{', ",\n".join(mistakes), '},"vectors":[', ",\n".join(vectors)]
    return "\n".join([*lines, "]}\n"])

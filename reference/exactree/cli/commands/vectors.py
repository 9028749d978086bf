"""Write out the golden vectors, or list how many there are."""

import argparse
from pathlib import Path

from exactree import vectors
from exactree.cli.output import emit, note
from exactree.errors import OptionError
from exactree.layout import aligned
from exactree.saving import write_atomically

EXAMPLES = """
exactree vectors
exactree vectors -o vectors
exactree vectors --topic splits
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FOLDER", help="write the files and schema here")
    parser.add_argument("--topic", choices=vectors.TOPICS, help="one file; printed, without -o")
    parser.add_argument("--regenerate", action="store_true", help="compute every answer afresh")


def _listing() -> str:
    rows = [["file", "vectors", "mistakes", "tasks"]]
    for topic in vectors.TOPICS:
        document = vectors.load(topic)
        tasks = " ".join(dict.fromkeys(vector["task"] for vector in document["vectors"]))
        rows.append(
            [f"{topic}.json", str(document["count"]), str(len(document["mistakes"])), tasks]
        )
    return aligned(rows, right={1, 2})


def _write(files: dict[str, str], folder: Path) -> None:
    """A name such as trees.json may be the user's own, so only our files are replaced."""
    for path in (folder / name for name in files):
        if path.exists() and b'"exactree-vectors"' not in path.read_bytes():
            raise OptionError(f"{path} is not a file of vectors; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        write_atomically(folder / name, content)


def run(args: argparse.Namespace) -> int:
    def text(topic: str) -> str:
        if args.regenerate:
            return vectors.regenerated(vectors.load(topic))
        return vectors.published(f"{topic}.json")

    if args.output is None:
        emit(text(args.topic) if args.topic else _listing())
        if not args.topic:
            note("add -o FOLDER to write them out")
        return 0
    topics = [args.topic] if args.topic else vectors.TOPICS
    files = {f"{topic}.json": text(topic) for topic in topics}
    if not args.regenerate:  # which is for spec/vectors, where the schema does not live
        files[vectors.SCHEMA] = vectors.published(vectors.SCHEMA)
    _write(files, Path(args.output))
    note(f"wrote {', '.join(files)} to {args.output}")
    return 0

"""Write the two documents beside their code and proofs, as one page. See docs/reviewers.md."""

import argparse
from pathlib import Path

from exactree.saving import write_atomically
from tools.reading.page import Reading


def main():
    parser = argparse.ArgumentParser(prog="python -m tools.reading", description=__doc__)
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("reading.html"), help="default: %(default)s"
    )
    output = parser.parse_args().output
    page = Reading(output.resolve().parent).page()
    try:
        write_atomically(output, page)
    except OSError as error:
        parser.error(f"cannot write {output}: {error.strerror}")
    print(output.resolve().as_uri())


if __name__ == "__main__":
    main()

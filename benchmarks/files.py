"""Time and memory of reading a large CSV file, beside pandas and the csv module.

python benchmarks/files.py [ROWS]
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

COLUMNS = 20
READERS = {
    "exactree": ("import exactree", "exactree.read_table(path)"),
    "pandas": ("import pandas", "pandas.read_csv(path, sep=separator, decimal=mark)"),
    "csv and float": (
        "import csv",
        "rows = csv.reader(open(path), delimiter=separator); next(rows)\n"
        "[[float(x.replace(mark, '.') or 'nan') for x in row[:-1]] for row in rows]",
    ),
}
# The separator, the decimal mark and the share of empty cells.
FORMS = {"clean": (",", ".", 0), "decimal commas, 10% missing": (";", ",", 0.1)}
MEASURE = """
import resource, sys, time
path, separator, mark = sys.argv[1:]
{}
start = time.process_time()
{}
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024)
"""


def write(path, rows, separator, mark, missing):
    draw = random.Random(0).random
    with path.open("w") as file:
        print(*(f"x{j}" for j in range(COLUMNS)), "y", sep=separator, file=file)
        for _ in range(rows):
            cells = ["" if draw() < missing else f"{draw():.6f}" for _ in range(COLUMNS)]
            print(separator.join([*cells, "ab"[draw() < 0.5]]).replace(".", mark), file=file)


def main(rows):
    print("| File | Reader | CPU seconds | Peak memory ÷ the table as doubles |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for form, (separator, mark, missing) in FORMS.items():
            write(path, rows, separator, mark, missing)
            for reader, code in READERS.items():
                command = [sys.executable, "-c", MEASURE.format(*code), path, separator, mark]
                seconds, peak = map(float, subprocess.check_output(command).split())
                print(f"| {form} | {reader} | {seconds:.1f} | {peak / (8 * COLUMNS * rows):.2f} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)

"""Time the j48 dialect against Weka, and with and without missing values.

Needs Debian's weka and default-jdk-headless. Every figure is the least CPU time of three runs.
"""

import random
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import exactree as et
from exactree.readers import read_table

JAR = "/usr/share/java/weka.jar"
EXAMPLES = Path("/usr/share/doc/weka/examples")
RUNS = 3


def our_time(data: et.Dataset) -> float:
    """Each run is in a new process, so that none finds the caches of another."""
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        return min(pool.submit(_one_fit, data).result() for _ in range(RUNS))


def _one_fit(data: et.Dataset) -> float:
    start = time.process_time()
    et.fit(data, dialect="j48")
    return time.process_time() - start


def weka_times(path: Path, classes: str) -> tuple[float, float]:
    """The first build in a new JVM, which is what Weka reports; and a build in a warm one."""
    command = ["java", "-cp", f"{JAR}:{classes}", "TimeJ48", str(path)]
    runs = [list(map(float, subprocess.check_output(command).split())) for _ in range(RUNS)]
    return min(builds[0] for builds in runs), min(map(min, runs))


def against_weka() -> None:
    print("| Data | Rows | exactree | Weka, first build | Ratio | Weka, warm | Ratio |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as classes:
        source = Path(__file__).with_name("TimeJ48.java")
        subprocess.run(["javac", "-cp", JAR, "-d", classes, str(source)], check=True)
        for name in ("soybean", "diabetes", "credit-g", "segment-challenge"):
            data = read_table(path := EXAMPLES / f"{name}.arff")
            ours, (first, warm) = our_time(data), weka_times(path, classes)
            print(
                f"| {name} | {len(data):,} | {ours:.3f} s | {first:.3f} s | {ours / first:.1f} "
                f"| {warm:.4f} s | {ours / warm:.0f} |"
            )


def synthetic(numeric: int, nominal: int, missing: float) -> et.Dataset:
    """20,000 rows whose class is a noisy function of four columns."""
    values, gaps = random.Random(0), random.Random(1)
    rows, labels = [], []
    for _ in range(20_000):
        x = [values.gauss(0, 1) for _ in range(numeric + nominal)]
        labels.append(x[0] + x[1] * x[2] + x[-1] + values.gauss(0, 0.5) > 0)
        cells = [round(v, 3) for v in x[:numeric]]
        cells += ["abcd"[(v > -0.7) + (v > 0) + (v > 0.7)] for v in x[numeric:]]
        rows.append([None if gaps.random() < missing else cell for cell in cells])
    return et.as_dataset(rows, labels)


def with_missing_values() -> None:
    print("| Columns | Complete | 10% missing | Ratio |")
    print("|---|---|---|---|")
    for numeric, nominal in ((10, 0), (5, 5), (0, 10)):
        whole, gappy = (our_time(synthetic(numeric, nominal, share)) for share in (0, 0.1))
        columns = f"{numeric} numeric, {nominal} nominal"
        print(f"| {columns} | {whole:.2f} s | {gappy:.2f} s | {gappy / whole:.1f} |")


if __name__ == "__main__":
    against_weka()
    print()
    with_missing_values()

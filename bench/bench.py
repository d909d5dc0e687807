"""Measures what a dialogue costs: in rubricate, as a bare fork, in a fresh Python, and in check50.

Everything runs on one core and on the interpreter that runs this script, which needs check50.
With --scale, it measures how time and memory grow with the class instead.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable

ROOT = Path(__file__).resolve().parent.parent
DIALOGUES = 50
SUBMISSIONS = 40
ROUNDS = 5

PROGRAM = """\
import random

total = 0
for turn in range(5):
    total += int(input("Number: "))
    print("Total so far:", total)
print("Average:", total / 5)
"""

BARE_FORK = """\
import os, random, sys, time
start = time.perf_counter()
for _ in range(int(sys.argv[1])):
    child = os.fork()
    if child == 0:
        os._exit(0)
    os.waitpid(child, 0)
print(time.perf_counter() - start)
"""

CHECK = """
@check50.check()
def dialogue_{index}():
    "dialogue {index}"
    run = check50.run({command!r})
    for number in {numbers}:
        run.stdin(str(number), prompt=False)
    run.stdout("Average: {average}", regex=False).exit(0)
"""


def run(*command: object, cwd: Path | None = None, typed: str = "") -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, input=typed, text=True, capture_output=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def compare(binary: Path, folder: Path) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    python = sys.executable
    dice = random.Random(1)
    scripts = [[dice.randrange(100) for _ in range(5)] for _ in range(DIALOGUES)]
    cases = "".join(f"      - {{name: d{n}, input: {it}}}\n" for n, it in enumerate(scripts))
    part = "  - name: p\n    file: p.py\n    reference: p.py\n    cases:\n"
    write(folder / "a/assignment.yaml", f"format: 1\ntitle: Benchmark\nparts:\n{part}{cases}")
    write(folder / "a/p.py", PROGRAM)
    for student in range(SUBMISSIONS):
        write(folder / f"class/{student}/p.py", f"# {student}\n{PROGRAM}")
    checks = [
        CHECK.format(index=n, command=f"{python} p.py", numbers=it, average=sum(it) / 5)
        for n, it in enumerate(scripts)
    ]
    write(folder / "checks/__init__.py", "import check50\n" + "".join(checks))
    write(folder / "checks/.cs50.yml", "check50: true\n")
    run(binary, "golden", "a", "--python", python, cwd=folder)

    def rubricate() -> float:
        flags = ["--fresh", "--jobs", "1", "--python", python]
        seconds = timed(lambda: run(binary, "grade", "a", "class", *flags, cwd=folder))
        grades = (folder / "graded/grades.csv").read_text()
        assert grades.count(f",{DIALOGUES},{DIALOGUES},true") == SUBMISSIONS
        return seconds / (SUBMISSIONS * DIALOGUES)

    def bare_fork() -> float:
        return float(run(python, "-c", BARE_FORK, 1000)) / 1000

    def fresh_python() -> float:
        typed = ["".join(f"{number}\n" for number in it) for it in scripts]
        return timed(lambda: [run(python, folder / "a/p.py", typed=it) for it in typed]) / DIALOGUES

    def check50() -> float:
        # It exits with 1 if a check fails.
        command = [python, "-m", "check50", "--dev", folder / "checks", "-o", "json"]
        return timed(lambda: run(*command, cwd=folder / "class/0")) / DIALOGUES

    rounds = [(bare_fork(), rubricate(), fresh_python()) for _ in range(ROUNDS)]
    medians = [statistics.median(column) for column in zip(*rounds)] + [check50()]
    names = ["bare fork", "rubricate", "a fresh Python per case", "check50"]
    print(f"Python {sys.version.split()[0]}, one core, {DIALOGUES} dialogues per submission")
    for name, seconds in zip(names, medians):
        fork, ours = seconds / medians[0], seconds / medians[1]
        print(f"{name:24} {seconds * 1e3:8.2f} ms {fork:8.2f} x fork {ours:8.2f} x rubricate")


def scale(binary: Path, folder: Path, sizes: list[int]) -> None:
    """Lab 5, on all cores. Each program is different, and every fifth has its winners swapped."""
    model = (ROOT / "reference/python/lab5/tictactoe.py").read_text()
    swapped = model.replace("AI wins", "?").replace("You win", "AI wins").replace("?", "You win")
    times = []
    for size in sizes:
        for student in range(size):
            program = model if student % 5 else swapped
            write(folder / f"{size}/{student}/tictactoe.py", f"# {student}\n{program}")
        command = [str(binary), "grade", "cs21-lab5", str(size), "--out", f"graded-{size}"]
        start = time.perf_counter()
        grader = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(grader.pid, 0)
        times.append(time.perf_counter() - start)
        assert status == 0
        growth, memory = times[-1] / times[0], usage.ru_maxrss / 1024
        print(f"{size:5} submissions {times[-1]:7.1f} s {growth:6.2f} x {memory:6.0f} MB at most")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/rubricate")
    parser.add_argument("--scale", type=int, nargs="+", metavar="SIZE")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.scale:
            scale(arguments.binary.resolve(), Path(folder), arguments.scale)
        else:
            compare(arguments.binary.resolve(), Path(folder))


if __name__ == "__main__":
    main()

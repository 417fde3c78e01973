#!/usr/bin/env python3
"""Times anywarp's sparse solver beside its peers, and prints a table. See docs/benchmarks.md."""

import argparse
import json
import lzma
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

import problems

PROGRAMS = [
    *("AUG2DCQP", "BOYD2", "CONT-100", "CONT-300"),
    *("CVXQP3_L", "LISWET1", "QPILOTNO", "QSHIP12L"),
]
# The public problems, and the files under --data that they come from.
PUBLIC = {
    **{name: f"{name}.mtx" for name in ("bcsstk17", "bcsstk38", "cvxbqp1", "s3rmt3m3")},
    **{n: f"{n}.g2o" for n in ("M3500", "city10000", "parking-garage", "sphere2500", "torus3D")},
    "ladybug49": "problem-49-7776-pre.txt",
    **{name: f"{name}.mat" for name in PROGRAMS},
}
SETS = {
    "headline": [
        *(name for name in PUBLIC if name not in PROGRAMS),
        *("street400", "grid100", "flat1000", "lap2d1000", "lap3d64"),
    ],
    "kkt": PROGRAMS,
    "large": [
        *("lap3d100", "network200k", "photos1000", "shell100k", "solid56"),
        *("street2000", "tets150k", "trajectory20k", "triangles1m"),
    ],
}
# Each process solves this first, so that no row pays for loading or compiling kernels.
WARM_UP = "lap3d20"


class Timing(NamedTuple):
    solver: str  # as the program describes itself
    rows: int
    analysis: float
    factor: float
    solve: float
    residual: float
    backward_error: float


# What is compared, from the times in ms.
MEASURES: dict[str, Callable[[Timing], float]] = {
    "factor + solve": lambda t: t.factor + t.solve,
    "first solution": lambda t: t.analysis + t.factor + t.solve,
    "solve alone": lambda t: t.solve,
    "analysis": lambda t: t.analysis,
}
IN_EACH_ROW = ("factor + solve", "first solution")

Row = dict[str, Timing]  # by solver, without those that failed


def warn(message: str) -> None:
    print(message, file=sys.stderr)


def find_sources(names: Sequence[str], data: Path | None) -> dict[str, str | Path]:
    """For each problem, its file or the name to generate it by."""
    sources: dict[str, str | Path] = {}
    for asked in names:
        for name in SETS.get(asked, [asked]):
            if name not in PUBLIC:
                sources[name] = Path(name) if Path(name).is_file() else name
            elif data and (files := sorted(data.rglob(f"{PUBLIC[name]}*"))):
                sources[name] = files[0]
            elif asked in SETS:
                warn(f"{name} is left out: it needs {PUBLIC[name]} under --data")
            else:
                sys.exit(f"{name} needs {PUBLIC[name]} under --data")
    return sources


def write_problems(sources: dict[str, str | Path], folder: Path) -> dict[str, Path]:
    """Finishes them all before anything is timed."""
    paths = {name: folder / f"{number}.csr" for number, name in enumerate(sources)}
    with ProcessPoolExecutor() as pool:
        jobs = {name: pool.submit(problems.write, sources[name], paths[name]) for name in sources}
        for name, job in jobs.items():
            try:
                job.result()
            except (OSError, EOFError, IndexError, ValueError, lzma.LZMAError) as error:
                sys.exit(f"{sources[name]}: {error}")
    return paths


def run(command: Sequence[str]) -> Timing | None:
    """The timing of the command's last file, or None if it failed."""
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
    if done.returncode != 0:
        warn(f"failed: {shlex.join(command)}")
        return None
    solver, *_, last = done.stdout.splitlines()
    result = json.loads(last)
    analysis, factor, solve = (median(result[phase]) for phase in ("analysis", "factor", "solve"))
    errors = result["residual"], result["backward_error"]
    return Timing(solver, result["rows"], analysis, factor, solve, *errors)


def measure(solvers: dict[str, list[list[str]]], arguments: Sequence[str]) -> Row:
    """A solver that has several commands gets the one with the fastest factor and solve."""
    row = {}
    for name, commands in solvers.items():
        if timings := [timing for c in commands if (timing := run([*c, *arguments]))]:
            row[name] = min(timings, key=MEASURES["factor + solve"])
    return row


def speedup(row: Row, peer: str, what: str) -> float:
    return MEASURES[what](row[peer]) / MEASURES[what](row["anywarp"])


def print_cells(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(cells: Sequence[str]) -> None:
    print_cells(cells)
    print("|---" * len(cells) + "|")


def time_cells(timing: Timing | None) -> list[str]:
    if not timing:
        return ["failed"] * 3
    times = (timing.analysis, timing.factor, timing.solve)
    return [f"{ms:.0f}" if ms >= 100 else f"{ms:.3g}" for ms in times]


def print_row(name: str, row: Row, peers: Sequence[str]) -> None:
    cells = [name, next((f"{timing.rows:,}" for timing in row.values()), "")]
    cells += time_cells(row.get("anywarp"))
    for peer in peers:
        cells += time_cells(row.get(peer))
        comparable = {"anywarp", peer} <= row.keys()
        cells += [f"{speedup(row, peer, what):.2f}" if comparable else "" for what in IN_EACH_ROW]
    print_cells(cells)


def print_summary(rows: Sequence[Row], peer: str) -> None:
    both = [row for row in rows if {"anywarp", peer} <= row.keys()]
    if not both:
        return
    print()
    print_heading([f"faster than {peer} by, over {len(both)}", "geometric mean", "worst", "best"])
    for what in MEASURES:
        ratios = [speedup(row, peer, what) for row in both]
        print_cells([what, *(f"{pick(ratios):.2f}" for pick in (geometric_mean, min, max))])


def print_solvers(rows: Sequence[Row], names: Sequence[str]) -> None:
    print("\nTimes are in ms. A ratio below 1 means that anywarp is the slower.")
    for name in names:
        if timings := [row[name] for row in rows if name in row]:
            worst = max(timing.residual for timing in timings)
            print(f"{timings[0].solver}: the worst residual is {worst:.1e}.")


def print_errors(rows: dict[str, Row], names: Sequence[str]) -> None:
    print()
    print_heading(["backward error", *names])
    for problem, row in rows.items():
        errors = [f"{row[name].backward_error:.1e}" if name in row else "failed" for name in names]
        print_cells([problem, *errors])


def parse_peer(text: str) -> tuple[str, list[str]]:
    name, _, command = text.partition("=")
    if name in ("", "anywarp") or not command.strip():
        raise argparse.ArgumentTypeError("give NAME=COMMAND, with a name other than anywarp")
    return name, shlex.split(command)


def parse_arguments() -> argparse.Namespace:
    built = Path(__file__).resolve().parent.parent / "build" / "bin" / "bench_anywarp"
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("problems", nargs="*", default=["headline"], help="headline, large, kkt, a name or a file")
    add("--data", type=Path, help="a folder that has the public problems somewhere below it")
    add("--anywarp", type=shlex.split, default=[str(built)], metavar="COMMAND", help="our program")
    add("--peer", type=parse_peer, action="append", default=[], metavar="NAME=COMMAND")
    add("--symmetric", action="store_true", help="factor as LDL', which kkt needs")
    add("--batch", type=int, default=1, help="matrices in a batch")
    add("--right-hand-sides", type=int, default=1, metavar="COUNT")
    add("--repeat", type=int, default=11, help="factors and solves to take the median of")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    solvers = {"anywarp": [options.anywarp]}
    for name, command in options.peer:
        solvers.setdefault(name, []).append(command)
    peers = list(solvers)[1:]
    sources = find_sources(options.problems, options.data)
    heading = ["problem", "n", "analysis", "factor", "solve"]
    for peer in peers:
        heading += [f"{peer}: analysis", "factor", "solve"]
        heading += [f"{what}, faster by" for what in IN_EACH_ROW]
    arguments = [f"--batch={options.batch}", f"--repeat={options.repeat}"]
    arguments.append(f"--right-hand-sides={options.right_hand_sides}")
    if options.symmetric:
        arguments.append("--symmetric")

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        paths = write_problems({WARM_UP: WARM_UP, **sources}, Path(folder))
        print_heading(heading)
        for name in sources:
            rows.append(measure(solvers, [*arguments, str(paths[WARM_UP]), str(paths[name])]))
            print_row(name, rows[-1], peers)
    for peer in peers:
        print_summary(rows, peer)
    if options.symmetric:
        print_errors(dict(zip(sources, rows, strict=True)), list(solvers))
    print_solvers(rows, list(solvers))
    return 0 if all(len(row) == len(solvers) for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())

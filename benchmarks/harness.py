"""Times work beside its peer and checks targets. Import it before NumPy."""

import os
import subprocess
import sys
import time
from pathlib import Path

# Where set, these hold OpenBLAS to a slower kernel, which would weaken the baselines.
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)

SHARED = Path(__file__).resolve().parents[2] / "shared"
sys.path.insert(0, str(SHARED / "baselines"))
sys.dont_write_bytecode = True

_missed = []


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def check(name, value, unit="", at_least=None, at_most=None):
    missed = (at_least is not None and value < at_least) or (
        at_most is not None and value > at_most
    )
    target = "".join(
        f" ({word} {bound}{unit})"
        for word, bound in (("at least", at_least), ("at most", at_most))
        if bound is not None
    )
    print(f"{name}: {value:.4g}{unit}{target}{' MISSED' if missed else ''}", flush=True)
    if missed:
        _missed.append(name)


def compare(name, ours, peer, at_least=None, items=1, peer_items=None, rounds=5, threads=1):
    """The best of alternating rounds on one thread each by default, in milliseconds per item."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(threads):
        times = [(seconds(ours), seconds(peer)) for _ in range(rounds)]
    our_time = 1e3 * min(pair[0] for pair in times) / items
    peer_time = 1e3 * min(pair[1] for pair in times) / (peer_items or items)
    check(f"{name}: {our_time:.4g} ms against {peer_time:.4g}", peer_time / our_time, "×", at_least)


def run_process(*arguments, threads=2):
    """Seconds, peak gigabytes and standard output of a Python process."""
    # A forked child starts with its parent's peak, so GNU time measures from a small process.
    start = time.perf_counter()
    done = subprocess.run(
        ["time", "--format=%M", sys.executable, *map(str, arguments)],
        env=os.environ | {"OMP_NUM_THREADS": str(threads)},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    return time.perf_counter() - start, int(done.stderr.split()[-1]) * 1024 / 1e9, done.stdout


def run_command(*arguments, threads=2):
    return run_process("-m", "riemetric", *arguments, threads=threads)


def main(*sections):
    """Runs the sections named on the command line, or all. Exits with 1 if a target is missed."""
    from riemetric.cli.info import describe_machine

    print(describe_machine())
    for section in sections:
        if section.__name__ in sys.argv[1:] or not sys.argv[1:]:
            section()
    raise SystemExit(f"missed: {'; '.join(_missed)}" if _missed else 0)

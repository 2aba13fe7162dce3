"""Whole commands, as a user waits for them: time and peak memory. Unix only."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from timing import Row, duration, show

# Made by another process, since a child's peak memory starts from its parent's.
WRITE_TABLE = "import numpy; numpy.save('big.npy', numpy.random.default_rng().random((10**6, 64)) < 0.5)"
WRITE_CSV = """
import numpy
with open('big.csv', 'wb') as file:
    file.write(b'name' + b''.join(b',x%d' % column for column in range(1000)))
    for row in range(10**6):
        line = numpy.full(2000, ord(','), numpy.uint8)
        line[1::2] = numpy.random.randint(ord('0'), ord('2'), 1000)
        file.write(b'\\nh%d' % row + line.tobytes())
"""


def run(case: str, command: str, folder: str, rounds: int = 1) -> Row:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "teachgym", *command.split()],
            cwd=folder,
            env=os.environ | {"NUMBA_CACHE_DIR": folder},
            stdout=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        times.append(time.perf_counter() - start)
        if status:
            raise subprocess.CalledProcessError(status, command)
    return Row(case, f"{duration(min(times))}, {usage.ru_maxrss // 1024} MiB")


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-c", WRITE_TABLE + WRITE_CSV], cwd=folder, check=True)
        yield run("`solve white-lie`, the first on a machine", "solve white-lie", folder)
        yield run("`solve white-lie`, after that", "solve white-lie", folder, 5)
        yield run("`solve`, 1,000,000 x 64, k = 3", "solve big.npy --target 0 -k 3", folder, 3)
        yield run("The same, k = 15, cut short at 10 s", "solve big.npy --target 0 -k 15 --time-limit 10", folder, 3)
        yield run("`solve`, a 2 GB CSV file of 1,000,000 x 1,000, k = 2", "solve big.csv --target 0 -k 2", folder, 2)
        yield run("`analyze animals`", "analyze animals", folder, 2)
        yield run("`reproduce`", "reproduce", folder, 2)


if __name__ == "__main__":
    show(measure())

"""The CPU time and peak memory of whole processes."""
import resource
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence, Union

Command = Sequence[Union[str, Path]]

# A sample repeats a short job until it has taken this long. A shared machine changes its speed every second or so, and
# a shorter sample would see one speed while the other side's sees several.
SAMPLE_SECONDS = 1.0


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def sample_seconds(job: Sequence[Command]) -> float:
    start, runs = children_seconds(), 0
    while children_seconds() - start < SAMPLE_SECONDS:
        for command in job:
            subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        runs += 1
    return (children_seconds() - start) / runs


def peak_mebibytes(command: Command) -> float:
    """Through GNU time, because a direct child's peak would start at Python's own."""
    done = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return int(done.stderr.split()[-1]) / 1024


def compare(jobs: Sequence[Sequence[Command]], rounds: int) -> list[Cost]:
    """The median cost of each job. They take turns, so that a busy moment falls on all alike."""
    samples = [[sample_seconds(job) for job in jobs] for _ in range(rounds)]
    return [Cost(statistics.median(times), max(map(peak_mebibytes, job))) for job, times in zip(jobs, zip(*samples))]

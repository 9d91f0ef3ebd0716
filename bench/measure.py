"""The CPU time and peak memory of whole processes."""
import resource
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence, Union

Command = Sequence[Union[str, Path]]

# A round repeats each job until it has taken this long.
SAMPLE_SECONDS = 1.0


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_seconds(job: Sequence[Command]) -> float:
    start = children_seconds()
    for command in job:
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return children_seconds() - start


def round_seconds(jobs: Sequence[Sequence[Command]]) -> list[float]:
    """The mean time of each. A shared machine changes its speed every second or so, and all jobs must see the same
    speeds. So the one that has had the least time runs next."""
    times: list[list[float]] = [[] for _ in jobs]
    while any(sum(own) < SAMPLE_SECONDS for own in times):
        job, own = min(zip(jobs, times), key=lambda pair: sum(pair[1]))
        own.append(run_seconds(job))
    return [statistics.mean(own) for own in times]


def peak_mebibytes(command: Command) -> float:
    """Through GNU time, because a direct child's peak would start at Python's own."""
    done = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return int(done.stderr.split()[-1]) / 1024


def compare(jobs: Sequence[Sequence[Command]], rounds: int) -> list[Cost]:
    """The median cost of each job."""
    samples = [round_seconds(jobs) for _ in range(rounds)]
    return [Cost(statistics.median(times), max(map(peak_mebibytes, job))) for job, times in zip(jobs, zip(*samples))]

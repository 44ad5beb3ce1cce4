"""Running studies on all cores."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.core.measures import SUMMARIES, TALLY
from engine.errors import CancelledError
from engine.experiments.blocks import Done, PreparedStudy
from engine.experiments.study import Result, Study
from engine.tasks.machine import Machine
from engine.validation import check_count

MOST_THREADS = 256
_REPORT_SECONDS = 0.05


class StudyProgress(NamedTuple):
    """The share of the work that is done, and the results so far."""

    share: float
    results: list[Result | None]
    """So far: None for a study whose first run has not finished."""


def _added(job: PreparedStudy, result: Result | None, number: int, done: Done) -> Result:
    sums, runs = done.sums, len(job.blocks[number])
    if result is None:
        assert done.tables is not None
        settings = job.task.settings
        if job.study.steps is None:
            episodes = job.goal.episodes if done.status.diverged else done.status.episodes
            settings = settings.but(episodes=int(episodes))
        result = Result(
            job.study,
            settings,
            runs=0,
            steps=0,
            truncated=0,
            diverged=0,
            total_reward=0.0,
            seconds=0.0,
            first=done.tables,
            settled=bool(done.status.settled),
            counts=done.counts,
            tallies=np.zeros_like(done.tallies),
            untrained_error=job.untrained_error,
        )
    shared = min(result.tallies.shape[1], done.tallies.shape[1])
    parts = [
        np.ascontiguousarray(t[:, :shared]).view(np.float64) for t in (result.tallies, done.tallies)
    ]
    tallies = (parts[0] + parts[1]).view(TALLY)
    return replace(
        result,
        runs=result.runs + runs,
        steps=result.steps + int(sums.steps),
        truncated=result.truncated + int(sums.truncations),
        diverged=result.diverged + int(sums.divergences),
        total_reward=result.total_reward + float(sums.reward),
        counts=result.counts[: shared - SUMMARIES],
        tallies=tallies,
    )


def run_studies(
    studies: Sequence[Study],
    threads: int | None = None,
    report: Callable[[StudyProgress], None] | None = None,
    cancel: threading.Event | None = None,
) -> list[Result]:
    """Raises CancelledError once `cancel` is set. The studies take turns, so that all fill in together."""
    threads = check_count(
        "threads", (os.cpu_count() or 1) if threads is None else threads, 1, MOST_THREADS
    )
    cancel = cancel or threading.Event()
    jobs = [PreparedStudy(study) for study in studies]
    turns = sorted((n, j) for j, job in enumerate(jobs) for n in range(len(job.blocks)))
    # Each turn is twice as long as the last, since a thread needs new memory to take up another study.
    turns.sort(key=lambda turn: (turn[0].bit_length(), turn[1]))
    results: list[Result | None] = [None] * len(jobs)
    seconds = [0.0] * len(jobs)
    held: dict[int, tuple[tuple[int, int], Machine]] = {}

    def work(number: int, j: int) -> Done:
        if cancel.is_set():
            raise CancelledError
        began, thread = time.perf_counter(), threading.get_ident()
        lanes = jobs[j].lanes_for(number)
        if thread not in held or held[thread][0] != (j, lanes):
            held[thread] = (j, lanes), jobs[j].machine(lanes)
        done = jobs[j].work(number, held[thread][1], cancel)
        seconds[j] += time.perf_counter() - began
        return done

    began = reported = time.perf_counter()
    with ThreadPoolExecutor(threads, "study") as pool:
        try:
            futures = {turn: pool.submit(work, *turn) for turn in turns}
            for number, j in turns:
                future = futures.pop((number, j))
                while True:
                    finished = wait([future], _REPORT_SECONDS).done
                    if report and time.perf_counter() > reported + _REPORT_SECONDS:
                        share = sum(sum(job.runs_done) / job.study.runs for job in jobs) / len(jobs)
                        report(StudyProgress(share, list(results)))
                        reported = time.perf_counter()
                    if finished:
                        break
                results[j] = _added(jobs[j], results[j], number, future.result())
        except BaseException:
            cancel.set()
            raise
    # Studies share the cores, so each is given its share of the time that passed.
    passed = time.perf_counter() - began
    finished_results = zip(filter(None, results), seconds, strict=True)
    return [
        replace(result, seconds=passed * own / sum(seconds)) for result, own in finished_results
    ]

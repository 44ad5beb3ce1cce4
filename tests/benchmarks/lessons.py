"""In the window: from opening each figure of each lesson to its first curves and to its last."""

import time

import engine
from engine.experiments.lessons import lesson_from
from engine.files.reading import open_world
from tests.benchmarks.measuring import ms, show, spread
from tests.benchmarks.watching import frames, watched


def compute(user, open_it):
    figures, began, first = user.pages.figures, time.perf_counter(), []

    def note_first():
        if figures.chart.series or figures.chart.pictures:
            first.append(time.perf_counter() - began)

    open_it()
    seconds = frames(user, lambda _: not figures.is_busy, note_first)
    whole = time.perf_counter() - began
    return f"first {ms(min([*first, whole]))}, finished {ms(whole)}", seconds


def main():
    every_frame = []
    with watched() as user:
        for path in engine.built_in_lessons():
            for number in range(len(lesson_from(open_world(path).sections).figures)):
                text, seconds = compute(
                    user,
                    lambda p=path, n=number: (
                        user.window.model.view_state.set_figure(n)
                        if n
                        else user.window.opener.open(p)
                    ),
                )
                show(f"{path.stem}, figure {number + 1}", text)
                every_frame += seconds
    show("frames meanwhile", spread(every_frame))

"""In the window: from turning to each page of each lesson to its first picture and to its last."""

import time
from functools import partial

import engine
from tests.benchmarks.measuring import ms, show, spread
from tests.benchmarks.watching import frames, watched


def compute(user, turn_to_it):
    """A question is answered at once, so that no time is gained behind it."""
    began, first = time.perf_counter(), []
    turn_to_it()
    player = user.window.stage.player
    if player.is_asking:
        player.go_on()

    def note_first():
        if player.picture.chart.series or player.picture.chart.pictures:
            first.append(time.perf_counter() - began)

    seconds = frames(user, lambda _: not player.picture.is_busy, note_first)
    whole = time.perf_counter() - began
    return f"first {ms(min([*first, whole]))}, finished {ms(whole)}", seconds


def main():
    every_frame = []
    with watched() as user:
        for path in engine.built_in_lessons():
            turn_to_it, number = partial(user.window.opener.open, path), 0
            while not number or number < len(user.window.stage.player.pages):
                text, seconds = compute(user, turn_to_it)
                number += 1
                show(f"{path.stem}, page {number}", text)
                every_frame += seconds
                turn_to_it = partial(user.window.stage.player.open_at, number)
    show("frames meanwhile", spread(every_frame))

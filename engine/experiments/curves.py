"""The figures that average over many runs: learning curves and sweeps."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from engine import exact
from engine.charts.chart import Chart, Mark, Series, Style, blank_if_unknown, measure_title
from engine.core.measures import Measure
from engine.experiments.agents import ResolvedAgent, caption_for, followed, resolve_agents, timed
from engine.experiments.comparing import measure_named
from engine.experiments.lessons import Figure
from engine.experiments.running import StudyProgress, run_studies
from engine.experiments.study import Result, Study, lengths_text
from engine.runs.curve import Points
from engine.settings.labels import SYMBOLS
from engine.settings.options import SETTINGS
from engine.tasks.preparing import task_for, truth_for
from engine.wording import counted, with_margin
from engine.worlds.world import World, compile_world

Report = Callable[[Chart], None]
_WHOLE_EPISODES = 8192
_INTERIM_EPISODES = 100
_PER_EPISODE = (Measure.RETURN, Measure.REWARDS, Measure.LENGTH)


def _studies(agents: Sequence[ResolvedAgent], figure: Figure, runs: int) -> list[Study]:
    measure = measure_named(figure.measure)
    agents, steps = timed(agents, figure)
    step_window = bool(steps) and not all(compile_world(agent.world).can_end for agent in agents)
    measure = Measure.REWARDS if step_window and measure in _PER_EPISODE else measure
    follows = measure in (Measure.ESTIMATE, Measure.CHOICE)
    state, action = (
        followed(
            agents[0].world, figure.state, figure.action if measure is Measure.CHOICE else None
        )
        if follows
        else (None, 0)
    )
    return [
        Study(
            p.world,
            p.settings,
            runs,
            steps,
            (measure,),
            state,
            action,
            p.switch,
            step_window,
            _WHOLE_EPISODES,
        )
        for p in agents
    ]


def _measured(studies: Sequence[Study]) -> str:
    study = studies[0]
    (measure,), world, state = study.measures, study.world, study.state or 0
    if measure is Measure.ESTIMATE:
        return f"Estimate of {world.state_name(state)}"
    if measure is Measure.CHOICE:
        return f"% {world.action_names(state)[study.action]} in {world.state_name(state)}"
    if measure is Measure.EPISODES:
        return "Episodes finished"
    if study.step_window and measure is Measure.REWARDS:
        return "Reward per step"
    titles = (measure_title(measure, each.settings) for each in studies)
    return ", or ".join(dict.fromkeys(titles))


def _level(agents: Sequence[ResolvedAgent], study: Study, world: World) -> Mark | None:
    """The exact level in a world, if it is the same for all the agents."""
    (measure,), gamma = study.measures, agents[0].settings.gamma
    controls = any(not p.settings.algorithm.follows_policy for p in agents)
    roams = any(p.settings.starts_at_random for p in agents)
    if measure is Measure.RETURN and controls and not roams:
        best = exact.best_policy(compile_world(world), gamma, 0.0).start_value
        return None if best is None else Mark("optimal", best)
    if measure is Measure.ESTIMATE:
        true, *others = {
            float(truth_for(task_for(world, p.settings)).values[study.state]) for p in agents
        }
        return Mark("true value", true) if not others and np.isfinite(true) else None
    return None


def _marks(agents: Sequence[ResolvedAgent], study: Study) -> list[Mark]:
    first, switch = agents[0], agents[0].switch
    marks = [Mark("the world changes", switch.after, upright=True)] if switch else []
    if any(p.world != first.world or p.settings.gamma != first.settings.gamma for p in agents):
        return marks
    if level := _level(agents, study, first.world):
        marks.append(level._replace(until=switch.after) if switch else level)
    if switch and (level := _level(agents, study, switch.world)):
        marks.append(level._replace(since=switch.after))
    return marks


def _scale(study: Study) -> float:
    return 100.0 if study.measures[0] is Measure.CHOICE else 1.0


def _table(heading: list[str], rows: list[tuple[list[object], list[tuple[float, float]]]]) -> Chart:
    """Each row has some plain cells, and then means with their margins."""
    plain = len(rows[0][0]) if rows else 0
    margins = [text for name in heading[plain:] for text in (name, f"{name}, 95% margin")]
    return Chart(
        table=[
            heading,
            *(
                [
                    *(f"{c:,}" if isinstance(c, int) else str(c) for c in cells),
                    *(with_margin(*f) for f in figures),
                ]
                for cells, figures in rows
            ),
        ],
        table_rows=[
            [*heading[:plain], *margins],
            *(
                [*cells, *(blank_if_unknown(x) for f in figures for x in f)]
                for cells, figures in rows
            ),
        ],
    )


def _work(
    studies: Sequence[Study],
    draw: Callable[[Sequence[Result | None]], Chart],
    report: Report,
    cancel: threading.Event,
    threads: int | None = None,
) -> Chart:
    def partial(progress: StudyProgress) -> None:
        report(replace(draw(progress.results), share=min(progress.share, 0.999)))

    return draw(run_studies(studies, threads, partial, cancel))


def _usual_window(result: Result) -> int:
    """A single run is too noisy to read as it is. 0 stands for a curve that is not of episodes."""
    (measure,) = result.study.measures
    if measure not in _PER_EPISODE or result.settings.algorithm.sweeps:
        return 0
    return 1 if result.study.runs > 1 else int(result.counts.sum()) // 25 + 1


def _lines(agent: ResolvedAgent, result: Result, scale: float) -> list[Series]:
    """A single run is drawn faintly under its moving average."""
    (measure,), places = result.study.measures, result.places
    mean, margin = (part * scale for part in result.curve(measure))
    line = Series(agent.label, agent.colour, places.astype(float), mean, margin, shade=agent.shade)
    if not (window := _usual_window(result)):
        return [line]
    points = Points(places, result.counts, mean, mean, mean)
    if result.study.runs > 1:
        return [line._replace(raw=points)]
    average = line._replace(
        label=f"{agent.label}, moving average", y=points.smoothed(window), raw=points
    )
    return [line._replace(style=Style.FAINT), average]


def learning_curves(
    world: World,
    figure: Figure,
    report: Report,
    cancel: threading.Event,
    threads: int | None = None,
) -> Chart:
    agents = resolve_agents(world, figure)
    studies = _studies(agents, figure, figure.runs)
    study, marks = studies[0], _marks(agents, studies[0])
    (measure,), scale = study.measures, _scale(study)
    units = dict.fromkeys(agent.settings.algorithm.episode_word for agent in agents)
    across = "Time step" if study.step_window else " or ".join(units).capitalize()

    def draw(results: Sequence[Result | None]) -> Chart:
        series, rows = [], []
        for agent, result in zip(agents, results, strict=True):
            if result:
                series += _lines(agent, result, scale)
                spans = (result.overall, result.late, result.final)
                figures = [
                    (mean * scale, margin * scale) for mean, margin in (f(measure) for f in spans)
                ]
                rows.append(([agent.label, result.runs, result.truncated], figures))
        heading = [
            "Agent",
            "Runs",
            "Episodes cut short",
            f"{_measured(studies)}: whole run",
            "Last fifth",
            "At the end",
        ]
        length = lengths_text([result for result in results if result])
        runs = min((result.runs for result in results if result), default=figure.runs)
        of_length = f" of {length}" if length else ""
        how_many = (
            f"Mean of {runs:,} runs{of_length}, with 95% intervals"
            if runs > 1
            else f"One run{of_length}"
        )
        return replace(
            _table(heading, rows),
            title=figure.title,
            x_label=across,
            y_label=_measured(studies),
            series=series,
            marks=marks,
            window=max((_usual_window(result) for result in results if result), default=0),
            trimmed=measure in _PER_EPISODE and not study.step_window,
            caption=caption_for(agents, how_many),
        )

    return _work(studies, draw, report, cancel, threads)


def _at_value(figure: Figure, value: float) -> Figure:
    """The figure whose agents were all given this value of the swept setting."""
    swept = {figure.parameter: value}
    return figure.but(agents=[a.but(settings=a.settings.but(**swept)) for a in figure.agents])


def sweep(world: World, figure: Figure, report: Report, cancel: threading.Event) -> Chart:
    """Interim performance is the mean over a short run, and asymptotic that over a very long one."""
    short = figure.episodes or _INTERIM_EPISODES
    halves = [("interim", short, figure.runs, Style.DOTTED)]
    if figure.long_runs:
        halves.append(("asymptotic", figure.long_episodes, figure.long_runs, Style.SOLID))
    lines, studies = [], []
    for half, episodes, runs, style in halves:
        timing = figure.but(episodes=episodes, steps=None)
        endless = timed(resolve_agents(world, timing), timing)[1] is not None
        timing = timing.but(steps=episodes * _INTERIM_EPISODES) if endless else timing
        at_values = [resolve_agents(world, _at_value(timing, value)) for value in figure.values]
        for number, agent in enumerate(resolve_agents(world, _at_value(timing, figure.values[0]))):
            lines.append((agent, half, style))
            studies += _studies([agents[number] for agents in at_values], timing, runs)
    (measure,), scale, count = studies[0].measures, _scale(studies[0]), len(figure.values)
    unit = "hundred steps" if studies[0].steps else f"{studies[0].settings.algorithm.episode_word}s"
    how_many = "; ".join(
        f"{h}: {counted(r, 'run')} of {e:,} {unit}" for h, e, r, _ in halves
    ).capitalize()
    symbol = SYMBOLS[figure.parameter]
    caption = caption_for(
        [line[0] for line in lines[: len(figure.agents)]], how_many, figure.parameter
    )

    def draw(results: Sequence[Result | None]) -> Chart:
        series, rows = [], []
        for number, (agent, half, style) in enumerate(lines):
            own = results[number * count : (number + 1) * count]
            points = scale * np.array([r.overall(measure) if r else (np.nan, np.nan) for r in own])
            label, x = f"{agent.label}, {half}", np.array(figure.values)
            series.append(
                Series(label, agent.colour, x, points[:, 0], points[:, 1], style, agent.shade, True)
            )
            rows += [
                ([label, v], [(m, e)])
                for v, (m, e) in zip(figure.values, points.tolist(), strict=True)
            ]
        return replace(
            _table(["Agent", symbol, "Mean"], rows),
            title=figure.title,
            x_label=f"{SETTINGS[figure.parameter].title} {symbol}",
            y_label=_measured(studies),
            series=series,
            trimmed=measure in _PER_EPISODE,
            caption=caption,
        )

    return _work(studies, draw, report, cancel)

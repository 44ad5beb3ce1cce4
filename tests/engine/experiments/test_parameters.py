from dataclasses import replace

import pytest

from engine import InputError, Measure, Settings, compare, load_world
from engine.experiments.parameters import (
    AGENT_PARAMETERS,
    numbers_in_effect,
    numbers_of,
    parameter_named,
    with_numbers,
)
from engine.experiments.study import labels_of
from engine.settings.options import SETTINGS
from tests.support import grid

CLIFF = load_world("cliff")
PRIZE = grid("SA.G", cells={"A": {"reward": 3}})


def test_every_setting_that_takes_a_number_is_a_parameter():
    def takes(name, value):
        try:
            Settings(**{name: value})
        except InputError:
            return False
        return True

    assert set(AGENT_PARAMETERS) == {name for name in SETTINGS if takes(name, 1) or takes(name, 2)}
    for name, parameter in AGENT_PARAMETERS.items():
        assert parameter.is_whole != takes(name, 0.5), name


@pytest.mark.parametrize("name", numbers_of(PRIZE))
def test_each_number_of_a_world_can_be_given_and_no_other_changes(name):
    assert numbers_of(with_numbers(PRIZE, {name: 0.25})) == numbers_of(PRIZE) | {name: 0.25}


def test_a_world_without_wind_or_holes_does_not_offer_their_numbers():
    rewards = [f"rewards.{kind}" for kind in ("step", "goal", "bump", "cliff")]
    assert numbers_in_effect(CLIFF) == ["slip", *rewards]
    assert "wind_chance" in numbers_in_effect(load_world("windy"))


def test_parameters_in_words():
    assert parameter_named("lambda").heading == "Trace decay λ"
    assert parameter_named("lambda").text(0.4, 1.0) == "λ = 0.4, 1"
    assert parameter_named("cells.A.reward").text(-2000.0) == "reward of A = -2000"


def test_lists_for_the_agent_and_the_world_are_crossed():
    short = {"method": "sarsa-lambda", "runs": 3, "episodes": 5}
    results = compare(CLIFF, lambda_=[0, 0.5], slip=[0, 0.2], rewards={"step": -2}, **short)
    assert [label.partition(", ")[2] for label in labels_of(results)] == [
        "lambda = 0, slip = 0",
        "lambda = 0, slip = 0.2",
        "lambda = 0.5, slip = 0",
        "lambda = 0.5, slip = 0.2",
    ]
    slippery = replace(CLIFF, slip=0.2, rewards=CLIFF.rewards.but(step=-2))
    (alone,) = compare(slippery, lambda_=0.5, **short)
    assert results[3].overall(Measure.RETURN) == alone.overall(Measure.RETURN)


def test_all_run_as_long_as_the_hardest_world_needs():
    calm, slippery = (compare(CLIFF, runs=1, slip=slip)[0].settings.episodes for slip in (0, 0.2))
    both = compare(CLIFF, runs=1, slip=[0, 0.2])
    assert [result.settings.episodes for result in both] == [slippery] * 2 != [calm] * 2


@pytest.mark.parametrize(
    ("world", "lists", "cause"),
    [
        (CLIFF, {"slip": [0, 2]}, "slip must be less than or equal to 1, not 2"),
        (CLIFF, {"lambda_": [0.5, "x"]}, "lambda must be a number, not 'x'"),
        (CLIFF, {"alpha": []}, "list for alpha is empty"),
        (CLIFF, {"rewards": {"stp": [1]}}, "Did you mean 'rewards.step'"),
        (CLIFF, {"cells": {"A": {"reward": [1]}}}, "no cell for 'cells.A.reward'"),
        (load_world("random-walk"), {"slip": [0, 0.1]}, "Only a grid has slip"),
        (CLIFF, {"seed": range(50), "initial": range(21)}, "1,050 .*50 of seed × 21 of initial"),
    ],
)
def test_a_bad_list_is_refused_by_name(world, lists, cause):
    with pytest.raises(InputError, match=cause):
        compare(world, **lists)

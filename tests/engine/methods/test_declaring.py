"""Mistakes in a new method's module are named where they are made."""

from dataclasses import replace

import pytest

from engine import METHODS
from engine.methods.common.settings import declared_in
from engine.methods.expected_sarsa import TargetSettings


def test_a_setting_needs_its_title_and_description():
    class Blend:
        sigma: float = 0.5

    with pytest.raises(TypeError, match=r"Blend\.sigma must be a setting"):
        declared_in(Blend)


def test_own_settings_need_a_way_to_the_step():
    with pytest.raises(TypeError, match="needs own_parameters"):
        replace(METHODS["sarsa"], own_settings=(TargetSettings,))

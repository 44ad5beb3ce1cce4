"""What a saved recording says besides its steps. It is JSON, spread down the column `about`."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import ConfigDict

from engine.arrays import Integers
from engine.checking.recording import WRITE, Recording
from engine.errors import InputError
from engine.files.schema import describe, world_from
from engine.settings.options import Settings
from engine.validation import Checked
from engine.worlds.world import World

_CELL_LENGTH = 30_000
"""Excel's cells hold little more."""
_DAMAGED = "Its column 'about' is damaged or cut short. Save it again, or delete that column."


class About(Checked):
    """The fields of a Recording that no step holds."""

    model_config = ConfigDict(allow_inf_nan=True)

    world: dict[str, Any]
    settings: Settings | None = None
    columns: list[list[int]]
    """Just one row, if all are alike."""
    first_values: list[list[list[float]]]
    number_type: str = ""
    other_writes: list[list[float]]
    is_world_implied: bool = False

    def own_world(self) -> World:
        return world_from(self.world)

    def fits(self, world: World) -> bool:
        """Whether its numbers can be those of that world's states."""
        return all(len(table) == world.state_count for table in self.first_values)

    def columns_in(self, world: World) -> Integers:
        try:
            columns = np.array(self.columns)
            if (np.sort(columns) == np.arange(columns.shape[1])).all():
                return np.broadcast_to(columns, (world.state_count, columns.shape[1]))
        except (ValueError, IndexError):
            pass
        raise InputError(_DAMAGED)

    def completing(self, recording: Recording) -> Recording:
        """With what it says of the table. Writes after the file's last step are left out."""
        try:
            values = np.array(self.first_values, float)
            writes = np.array(list(map(tuple, self.other_writes)), WRITE)
            np.ravel_multi_index((writes["table"], writes["state"], writes["action"]), values.shape)
        except (ValueError, OverflowError):
            raise InputError(_DAMAGED) from None
        are_tables = recording.steps["table"].max() < len(values) <= 2
        if not are_tables or values.shape[2] not in (1, recording.width):
            raise InputError(_DAMAGED)
        kept = writes[(writes["step"] >= 0) & (writes["step"] < len(recording.steps))]
        return replace(
            recording, first_values=values, other_writes=kept, number_type=self.number_type
        )


def read_about(text: str) -> About:
    try:
        return About.check(json.loads(text))
    except (ValueError, RecursionError):
        raise InputError(_DAMAGED) from None


def about_cells(recording: Recording) -> list[str]:
    """Each begins with a bar, so that a spreadsheet takes it for text whatever follows."""
    assert recording.first_values is not None
    columns = recording.columns
    text = json.dumps(
        {
            "settings": recording.settings.given if recording.settings else None,
            "world": describe(recording.world),
            "is_world_implied": recording.is_world_implied,
            "columns": (columns[:1] if (columns == columns[0]).all() else columns).tolist(),
            "number_type": recording.number_type,
            "first_values": recording.first_values.tolist(),
            "other_writes": [list(map(float, write)) for write in recording.other_writes.tolist()],
        },
        separators=(",", ":"),
    )
    return [f"|{text[start : start + _CELL_LENGTH]}" for start in range(0, len(text), _CELL_LENGTH)]

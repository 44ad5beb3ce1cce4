from .checking.diagnosis import check_recording as check_recording
from .checking.homework import work_out as work_out
from .checking.q_comparison import check_q_table as check_q_table
from .checking.q_tables import read_q_table as read_q_table
from .checking.readings import AmbiguousEpisodesError as AmbiguousEpisodesError
from .checking.recording_files import read_recording as read_recording
from .core.measures import Measure as Measure
from .errors import InputError as InputError
from .experiments.comparing import compare as compare
from .experiments.figures import compute_figure as compute_figure
from .experiments.lessons import built_in_lessons as built_in_lessons
from .files.importing.arrays import from_arrays as from_arrays
from .files.reading import built_in_worlds as built_in_worlds, load_world as load_world
from .files.writing import save_world as save_world
from .methods import METHODS as METHODS
from .runs.events import Change as Change
from .runs.run import Run as Run
from .runs.saving import load_run as load_run, save_run as save_run
from .settings.options import Settings as Settings
from .tasks.solving import solve as solve

from .arguments import installed_version as installed_version
from .commands import figure as figure, rendering as rendering

"""TD Lab's engine: worlds, learning and exact answers, without a window.

The public names are listed in __init__.pyi. Each is imported when first used, so that the window can
appear before numba has loaded.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

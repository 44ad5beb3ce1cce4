"""The cache of compiled code. It cannot serve code that is stale or damaged."""

import hashlib
import pickle
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_path

_config: Any = numba.config
_MARKS = (b"engine.jit", b"import numba", b"layout(")
"""A source with none of these has no compiled code, and no record or constant that such code uses."""
_SEAL_BYTES = hashlib.sha256().digest_size
_ROOM_BYTES = 2**20


def fingerprint(root: Path) -> str:
    """A hash of all that compiled code depends on. numba's own check looks at one file only."""
    digest = hashlib.sha256(f"{root}{sys.version}{numba.__version__}{_config.BOUNDSCHECK}".encode())
    for path in sorted(root.rglob("*.py")):
        source = path.read_bytes()
        if path.parent.name == "jit" or any(mark in source for mark in _MARKS):
            digest.update(source)
    return digest.hexdigest()[:16]


@cache
def _folder() -> Path:
    base = Path(_config.CACHE_DIR or user_cache_path("tdlab", appauthor=False))
    return base / fingerprint(Path(__file__).parents[1])


def _read_whole(path: Path) -> bytes | None:
    """What a cache file holds. None if it is missing or damaged, and could crash the process."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    seal, code = data[:_SEAL_BYTES], data[_SEAL_BYTES:]
    return code if seal == hashlib.sha256(code).digest() else None


class SealedCache(NullCache):  # type: ignore[misc]
    """In place of numba's, which runs damaged code and fails where it cannot write."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = hashlib.sha256(f"{signature}{codegen.magic_tuple()}".encode()).hexdigest()[:16]
        return _folder() / f"{self._name}-{key}.bin"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        code = _read_whole(self._path(signature, context.codegen()))
        return None if code is None else CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        # A file that is cut short, or that two processes write at once, fails its seal.
        code = dumps(result._reduce())
        with suppress(OSError):
            _folder().mkdir(parents=True, exist_ok=True)
            self._path(signature, result.codegen).write_bytes(hashlib.sha256(code).digest() + code)


def is_cached(name: str) -> bool:
    return any(map(_read_whole, _folder().glob(f"{name}-*.bin")))


def can_cache() -> bool:
    """Whether compiled code can be kept. If not, there is no point in compiling it ahead."""
    try:
        _folder().mkdir(parents=True, exist_ok=True)
        with TemporaryFile(dir=_folder(), buffering=0) as file:
            return file.write(bytes(_ROOM_BYTES)) == _ROOM_BYTES
    except OSError:
        return False

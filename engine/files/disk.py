"""Reading a user's file, and replacing one so that a failure leaves the old file whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from engine.errors import InputError

LARGEST_FILE = 16 * 2**20


@contextmanager
def errors_in(path: object) -> Iterator[None]:
    """Turn what goes wrong inside into a refusal that names the file."""
    try:
        yield
    except InputError as error:
        error.args = (f"{path}: {error}",)
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise InputError(f"The file is larger than the limit of {LARGEST_FILE >> 20} MB.")
    return data


def decoded(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line} is not UTF-8 text. Save the file as UTF-8.") from None


@contextmanager
def _draft_for(path: str | os.PathLike[str]) -> Iterator[tuple[Path, Path]]:
    """The file that a path leads to, and the name of a draft beside it, which is removed after."""
    with errors_in(f"Cannot write {path}"):
        target = Path(path).resolve()
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError("It is read-only, or not an ordinary file.")
        draft = target.with_name(f".tdlab-{secrets.token_hex(4)}.tmp")
        try:
            yield target, draft
        finally:
            draft.unlink(missing_ok=True)


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse now what `atomic_write` would refuse after the work."""
    with _draft_for(path) as (_, draft):
        draft.write_bytes(b"\n")


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file to write, which takes the path's place only once it is complete and on the disk."""
    with _draft_for(path) as (target, draft):
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        try:
            draft.replace(target)
        except PermissionError:
            # The folder took the draft and the file is not read-only, so on Windows it is in use.
            raise InputError(
                "Another program, such as Excel, may have it open. Close it there, and try again."
            ) from None


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with atomic_write(path) as file:
        file.write(text.encode("utf-8"))

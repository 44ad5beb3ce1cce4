"""The files that ship with TD Lab."""

from pathlib import Path

FOLDER = Path(__file__).parent

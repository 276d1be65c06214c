"""The tests run the real program: the one in TRASHGYM_BINARY, or else one built from this checkout."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]


def pytest_configure(config: pytest.Config) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # PyTorch's threads only wait for each other on such small networks
    if not os.environ.get("TRASHGYM_BINARY"):
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        binary = Path(folder.name, "trashgym.exe" if sys.platform == "win32" else "trashgym")
        subprocess.run(["go", "build", "-o", binary, "./cmd/trashgym"], cwd=ROOT, check=True)
        os.environ["TRASHGYM_BINARY"] = str(binary)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Run a test that takes "game" once for every game."""
    if "game" in metafunc.fixturenames:
        listing = subprocess.check_output([os.environ["TRASHGYM_BINARY"], "games", "--json"])
        metafunc.parametrize("game", [game["id"] for game in json.loads(listing)])


@pytest.fixture
def root() -> Path:
    return ROOT

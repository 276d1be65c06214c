"""The package as a user gets it: a wheel, installed outside the checkout."""

import importlib.metadata
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = Path(__file__).resolve().parents[1]
PAGES = [(PROJECT.parents[1] / "docs" / name).read_text("utf-8") for name in ("python.md", "env-protocol.md")]
EXAMPLES = re.findall(r"```python\n(.*?)```", "".join(PAGES), re.DOTALL)


@pytest.fixture(scope="module")
def site(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("package")
    shutil.copytree(PROJECT, folder / "source")
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "wheel", *offline, "./source"], cwd=folder, check=True)
    [wheel] = folder.glob("trashgym-*-py3-none-any.whl")
    subprocess.run([*pip, "install", *offline, "--target=site", wheel], cwd=folder, check=True)
    return folder / "site"


def run(site: Path, code: str, **variables: str) -> subprocess.CompletedProcess[str]:
    path = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONPATH": path, **variables}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=site.parent, env=environment, capture_output=True, text=True)


def test_it_is_typed_and_says_when_the_binary_is_missing(site: Path) -> None:
    assert (site / "trashgym/py.typed").exists()
    result = run(site, "import trashgym; trashgym.Env()", PATH="", TRASHGYM_BINARY="")
    assert str(site) in result.stderr
    assert "BinaryError: the trashgym program was not found" in result.stderr


def test_no_pytorch_is_allowed_that_fails_with_numpy_2(site: Path) -> None:
    [package] = importlib.metadata.distributions(path=[str(site)])
    needs = [need for need in map(Requirement, package.requires) if need.name == "torch"]
    assert needs and not [old for old in ("2.2.2", "2.4.0") for need in needs if old in need.specifier]


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_manuals_examples(site: Path, example: str) -> None:
    folder = str(Path(os.environ["TRASHGYM_BINARY"]).resolve().parent)
    result = run(site, example, PATH=folder, TRASHGYM_BINARY="")
    assert result.returncode == 0 and result.stdout, result.stderr
    assert not result.stderr


def test_the_benchmark_runs(site: Path) -> None:
    script = (PROJECT / "benchmark.py").read_text(encoding="utf-8")
    result = run(site, f"import sys; sys.argv += ['--tables=4', '--seconds=0.05']\n{script}")
    assert re.search(r"\n +4 +[1-9]", result.stdout), result.stderr

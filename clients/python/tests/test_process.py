import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import trashgym

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these tests need signals and sh")


def child_of(env: trashgym.Env) -> subprocess.Popen[bytes]:
    return env._table.client.process._child


def run_python(code: str) -> subprocess.CompletedProcess[str]:
    source = str(Path(trashgym.__file__).parents[1])
    command = [sys.executable, "-c", f"import os, signal, sys, trashgym\n{code}"]
    environment = {**os.environ, "PYTHONPATH": source}
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=60, start_new_session=True
    )


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("""#!/bin/sh\necho '{"protocol":"trashgym-env","protocol_version":2}'""", "version 2.*version 1"),
        ("#!/bin/sh\necho hello", "is not the trashgym program.*hello"),
        ("#!/bin/sh\necho '[1]'", "is not the trashgym program"),
        ("#!/bin/sh\necho broken >&2; exit 3", "status 3: broken"),
        ("built for another processor", "cannot be run"),
    ],
)
def test_a_wrong_binary(tmp_path: Path, script: str, message: str) -> None:
    binary = tmp_path / "trashgym"
    binary.write_text(script)
    binary.chmod(0o755)
    with pytest.raises(trashgym.BinaryError, match=message):
        trashgym.Env(binary=binary)


def test_a_killed_child() -> None:
    with trashgym.Env("toss") as env:
        child_of(env).kill()
        for _ in range(2):
            with pytest.raises(trashgym.ProcessError, match="killed by signal 9"):
                env.reset()


def test_a_failing_opponent() -> None:
    with (
        trashgym.Env("war", "exec:sh -c 'echo no model >&2; exit 1'", seat=1) as env,
        pytest.raises(trashgym.ProcessError, match=r"agent .exec:sh.*no model.* in seat 0: it ended"),
    ):
        env.reset(seed=0)


def test_closing_or_dropping_ends_the_child() -> None:
    closed, dropped = trashgym.Env("toss"), trashgym.Env("toss")
    children = child_of(closed), child_of(dropped)
    closed.close()
    del dropped
    assert [child.returncode for child in children] == [0, 0]
    with pytest.raises(trashgym.ProcessError, match="is closed"):
        closed.reset()


def test_an_interrupted_call_is_not_answered_later() -> None:
    previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    interrupter = f"exec:sh -c 'read line; kill -USR1 {os.getpid()}; sleep 0.5'"
    try:
        with trashgym.Env("war", interrupter, seat=1) as env:
            with pytest.raises(KeyboardInterrupt):
                env.reset(seed=0)
            assert child_of(env).returncode is not None
            with pytest.raises(trashgym.ProcessError, match="interrupted"):
                env.reset()
    finally:
        signal.signal(signal.SIGUSR1, previous)


def test_the_child_ends_when_python_is_killed(tmp_path: Path) -> None:
    """The child holds a named pipe open, so the reader of that ends only when the child has."""
    binary = tmp_path / "trashgym"
    binary.write_text(f"""#!/bin/sh\nexec 3>'{tmp_path}/alive' "$TRASHGYM_BINARY" "$@"\n""")
    binary.chmod(0o755)
    os.mkfifo(tmp_path / "alive")
    with subprocess.Popen(["cat", tmp_path / "alive"]) as watcher:
        try:
            result = run_python(f"env = trashgym.Env(binary={str(binary)!r})\nos.kill(os.getpid(), 9)")
            assert result.returncode == -9, result.stderr
            assert watcher.wait(timeout=30) == 0
        finally:
            watcher.kill()


def test_on_windows_the_child_has_its_own_process_group(monkeypatch: pytest.MonkeyPatch) -> None:
    def refuse(*_: object, creationflags: int = 0, **__: object) -> None:
        raise OSError(0, f"flags {creationflags:#x}")

    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "Popen", refuse)
    with pytest.raises(trashgym.BinaryError, match="flags 0x200"):
        trashgym.Env()


def test_ctrl_c_and_forks_leave_the_child_alone() -> None:
    result = run_python("""
env = trashgym.Env("toss")
signal.signal(signal.SIGINT, lambda *_: None)
os.killpg(0, signal.SIGINT)
if os.fork() == 0:
    try:
        env.reset()
    except trashgym.ProcessError as error:
        print(error)
    sys.exit()
os.wait()
env.reset()
""")
    assert result.returncode == 0 and "forked from" in result.stdout, result.stderr

"""The child process: finding it, talking to it, and making sure that it ends."""

import contextlib
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import warnings
import weakref
from typing import IO, Any, NoReturn, cast

import numpy as np
from numpy.typing import NDArray

from ._errors import BinaryError, ProcessError, TrashgymError
from ._options import Path

PROTOCOL = "trashgym-env"
PROTOCOL_VERSION = 1
HEADER = struct.Struct("<II")

_MAX_GREETING = 1 << 20
_MAX_REPLY = 1 << 28
_LAST_WORDS = 2000  # characters
_BAD_INPUT = 2  # the exit status
_GRACE = 2.0  # seconds for each way of asking the child to end


def find_binary(binary: Path | None) -> str:
    """Return the full path of the program."""
    name = os.fspath(binary or os.environ.get("TRASHGYM_BINARY") or "trashgym")
    if path := shutil.which(os.path.expanduser(name)):
        return os.path.abspath(path)
    raise BinaryError(
        f"the trashgym program was not found as {name!r}. Install it from a release archive, or with "
        "'go install ./cmd/trashgym' in the repository; then put it on PATH, or give its path in "
        "TRASHGYM_BINARY or as binary="
    )


class Process:
    """A running "trashgym env" that has given its greeting."""

    def __init__(
        self, binary: Path | None, flags: list[str], folder: str | None, variables: dict[str, str] | None
    ) -> None:
        self.path = find_binary(binary)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (_stop closes it; a pipe could fill up)
        try:
            self._child = subprocess.Popen(
                [self.path, "env", "--log-format=json", *flags],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                cwd=folder,
                env=variables,
                # Ctrl-C is for Python to handle. Windows has no sessions, and the others no such flag.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            self._log.close()
            raise BinaryError(f"{self.path} cannot be run: {error.strerror}") from error
        self._requests = cast("IO[bytes]", self._child.stdin)
        self._replies = cast("Any", self._child.stdout)  # IO lacks readinto
        self._ended: str | None = None
        self._stop = weakref.finalize(self, _stop, self._child, self._log)
        _running.add(self)
        try:
            self.greeting = self._read_greeting()
            self._pass_on_warnings()
        except BaseException:
            self.close()
            raise
        _widen(self._replies.fileno())

    def __reduce__(self) -> NoReturn:
        raise TypeError("a running trashgym process cannot be pickled or copied; use snapshot()")

    def exchange(self, request: bytes) -> tuple[int, NDArray[np.uint8]]:
        """Send a request, and return the kind and the body of its reply."""
        if self._ended is not None:
            raise ProcessError(self._ended)
        try:
            unsent = memoryview(request)
            while unsent:
                unsent = unsent[self._requests.write(unsent) :]
            kind, size = HEADER.unpack(self._read(HEADER.size).data)
            if size > _MAX_REPLY:
                raise EOFError  # it is not a reply, so no more will come
            return kind, self._read(size)
        except (EOFError, OSError):
            self.close(self._cause_of_death())
            raise ProcessError(self._ended) from None
        except BaseException:
            self.close("a call was interrupted before its reply came; make a new environment")
            raise

    def close(self, why: str = "the environment is closed") -> None:
        """End the child. Later calls of exchange give the reason."""
        self._ended = self._ended or why
        self._stop()

    def disown(self) -> None:
        """In a forked process, let go of the child, which belongs to the parent."""
        self._ended = self._ended or "the environment belongs to the process that this one was forked from"
        self._child.poll()  # finds no such child here, so nothing will wait for it or signal it
        self._stop()

    def _read(self, size: int) -> NDArray[np.uint8]:
        data = np.empty(size, np.uint8)
        unread = data.data
        while unread:
            if not (count := self._replies.readinto(unread)):
                raise EOFError
            unread = unread[count:]
        return data

    def _read_greeting(self) -> dict[str, Any]:
        # Nothing follows the line until a request is sent, so a buffer cannot take too much.
        with open(self._replies.fileno(), "rb", closefd=False) as buffered:
            line = buffered.readline(_MAX_GREETING)
        if not line:
            raise self._failure_to_start()
        try:
            greeting: dict[str, Any] = json.loads(line)
            ours, version = greeting["protocol"] == PROTOCOL, greeting["protocol_version"]
        except (ValueError, KeyError, TypeError):
            ours = False
        if not ours:
            raise BinaryError(f"{self.path} is not the trashgym program: it printed {line[:80]!r}")
        if version != PROTOCOL_VERSION:
            raise BinaryError(
                f"{self.path} speaks protocol version {version}, but this package speaks "
                f"version {PROTOCOL_VERSION}; install both from the same release"
            )
        return greeting

    def _failure_to_start(self) -> TrashgymError | ValueError:
        cause = self._cause_of_death()
        if self._child.returncode == _BAD_INPUT and "trashgym: " in (log := self._read_log()):
            return ValueError(log.partition("trashgym: ")[2].partition("\nSee '")[0])
        return BinaryError(f"{cause}, before it was ready")

    def _cause_of_death(self) -> str:
        status = _end(self._child)
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        log = self._read_log()[-_LAST_WORDS:]
        return f"{self.path} {how}" + (f": {log}" if log else "")

    def _read_log(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace").strip()

    def _pass_on_warnings(self) -> None:
        for line in self._read_log().splitlines():
            with contextlib.suppress(ValueError, KeyError, TypeError):
                if (entry := json.loads(line))["level"] == "WARN":
                    warnings.warn(entry["msg"], stacklevel=1)


def _widen(pipe: int) -> None:
    """Let the pipe hold a large reply whole, which saves switching between the processes."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):  # the user's allowance for pipes may be spent
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


def _end(child: subprocess.Popen[bytes]) -> int:
    """End the child, gently if it can be, so that it ends its own children. Return its status."""
    assert child.stdin and child.stdout
    with contextlib.closing(child.stdout):
        for ask in (child.stdin.close, child.terminate):
            ask()
            with contextlib.suppress(subprocess.TimeoutExpired):
                return child.wait(_GRACE)
        child.kill()
        return child.wait()


def _stop(child: subprocess.Popen[bytes], log: IO[bytes]) -> None:
    with log:
        _end(child)


_running: weakref.WeakSet[Process] = weakref.WeakSet()


def _disown_all() -> None:
    # A fork that kept the pipes open would keep the child from seeing the end of its input.
    for process in _running:
        process.disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)

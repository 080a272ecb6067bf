"""A `derny serve` process, and the frames that pass to and from it."""

import contextlib
import json
import os
import shutil
import struct
import subprocess
import sys
import weakref
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import IO, Any, cast
from urllib.parse import urlparse
from urllib.request import url2pathname

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]
Command = str | os.PathLike[str] | Sequence[str]

PROTOCOL_VERSION = 1
HEADER = struct.Struct("<II")
DOUBLE = np.dtype("<f8")
MAX_GREETING_BYTES = 1024
EXIT_SECONDS = 5


class DernyError(RuntimeError):
    """derny could not start, has stopped, or failed."""


class InputError(DernyError, ValueError):
    """derny refused an option, an action or a network. The environment is as it was."""


def _own_command() -> Path | None:
    """The command beside the folder that this package lies in, or that it was installed from (PEP 610)."""
    folders = [Path(__file__).resolve().parents[1]]
    for distribution in metadata.distributions(name="derny"):
        source = urlparse(json.loads(distribution.read_text("direct_url.json") or "{}").get("url", ""))
        if source.scheme == "file":
            folders.append(Path(url2pathname(source.path)))
    commands = (folder.parent / "dist/scripts/derny.js" for folder in folders)
    return next((command for command in commands if command.is_file()), None)


def _arguments(command: Command | None) -> list[str]:
    command = command or os.environ.get("DERNY_COMMAND") or _own_command() or "derny"
    if not isinstance(command, str | os.PathLike):
        return list(command)
    path = os.path.expanduser(command)
    return ["node", path] if path.endswith(".js") else [path]


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"a {type(value).__name__} is not plain data")


def encode(**message: object) -> bytes:
    try:
        return json.dumps(message, default=_plain, allow_nan=False).encode()
    except (TypeError, ValueError) as error:
        raise InputError(f"derny takes only what JSON can hold: {error}") from None


def _close_pipes(process: subprocess.Popen[bytes]) -> None:
    for pipe in (process.stdin, process.stdout):
        with contextlib.suppress(OSError):
            cast(IO[bytes], pipe).close()


def _stop(process: subprocess.Popen[bytes]) -> None:
    _close_pipes(process)
    try:
        process.wait(EXIT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


_processes: weakref.WeakSet[subprocess.Popen[bytes]] = weakref.WeakSet()


def _let_go_after_fork() -> None:
    """A forked child's copy of a pipe would keep Node alive after its owner has gone."""
    for process in _processes:
        _close_pipes(process)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_let_go_after_fork)


class Server:
    """Node exits when its stdin closes, which the system sees to however Python ends."""

    def __init__(self, command: Command | None) -> None:
        program, *arguments = _arguments(command)
        found = shutil.which(program)
        if found is None:
            raise DernyError(
                f"cannot find the program {program!r}. Put derny and node on PATH, or give the path of "
                "dist/scripts/derny.js as command= or in DERNY_COMMAND"
            )
        # In a session of its own, so that Ctrl-C at a Python prompt does not end it.
        self._process = subprocess.Popen(
            [found, *arguments, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        _processes.add(self._process)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._finalize = weakref.finalize(self, _stop, self._process)
        self._why_closed = "this environment is closed, or belongs to another process"
        try:
            self._check_greeting()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._finalize()

    def request(self, message: bytes, numbers: Doubles | None = None) -> tuple[Any, Doubles]:
        if self._requests.closed:
            raise DernyError(self._why_closed)
        payload = b"" if numbers is None else numbers.astype(DOUBLE, copy=False).tobytes()
        try:
            self._requests.write(HEADER.pack(len(message), len(payload) // DOUBLE.itemsize) + message + payload)
            self._requests.flush()
            text_bytes, count = HEADER.unpack(self._read(HEADER.size))
            body = self._read(text_bytes + count * DOUBLE.itemsize)
        except OSError:
            raise self._death() from None
        except KeyboardInterrupt:
            # The unread answer would be taken for that of the next request.
            self._why_closed = "this environment was interrupted in the middle of a call; make a new one"
            self.close()
            raise
        reply = json.loads(body[:text_bytes].decode())
        if "error" in reply:
            raise (InputError if reply["badInput"] else DernyError)(reply["error"])
        return reply, np.frombuffer(body, DOUBLE, count, text_bytes).copy()

    def _check_greeting(self) -> None:
        text_bytes, _ = HEADER.unpack(self._read(HEADER.size))
        if text_bytes > MAX_GREETING_BYTES:
            raise DernyError(f"{self._process.args!r} printed something other than derny's greeting")
        greeting = json.loads(self._read(text_bytes))
        if greeting["protocol"] != PROTOCOL_VERSION:
            raise DernyError(
                f"derny {greeting['derny']} speaks protocol {greeting['protocol']}, and this package "
                f"{PROTOCOL_VERSION}; install the Python package from that version of derny"
            )

    def _read(self, size: int) -> bytes:
        data = self._replies.read(size)
        if len(data) < size:
            raise self._death()
        return data

    def _death(self) -> DernyError:
        self.close()
        status = self._process.returncode
        ending = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        self._why_closed = f"derny serve {ending}; anything that it said is on stderr"
        return DernyError(self._why_closed)

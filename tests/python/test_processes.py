import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import gymnasium
import psutil
import pytest
from support import CLI, ROOT

import derny


def test_close_and_collection_end_node() -> None:
    env, dropped = gymnasium.make("Sprint-v1"), gymnasium.make_vec("Sprint-v1", 2)
    assert len(psutil.Process().children()) == 2
    env.close()
    del dropped
    assert psutil.Process().children() == []
    with pytest.raises(derny.DernyError, match="closed"):
        env.reset()


def has_ended(process: psutil.Process) -> bool:
    try:
        return bool(process.status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True


def test_kill_9_leaves_no_node_even_if_a_forked_child_lives_on() -> None:
    script = """
import derny, gymnasium, os, sys
envs = gymnasium.make_vec("Sprint-v1", 64)
envs.reset()
if os.fork() == 0:
    print(os.getpid(), flush=True)
    sys.stdin.read()
    sys.exit()
while True:
    envs.step(envs.action_space.sample())
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as python:
        assert python.stdout
        forked = int(python.stdout.readline())
        (node,) = (child for child in psutil.Process(python.pid).children() if child.pid != forked)
        python.kill()
        deadline = time.monotonic() + 60
        while not has_ended(node) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert has_ended(node)


def test_a_dead_node_is_a_clear_error() -> None:
    with gymnasium.make("Sprint-v1") as env:
        env.reset()
        (node,) = psutil.Process().children()
        node.kill()
        for _ in range(2):
            with pytest.raises(derny.DernyError, match="derny serve was killed by signal 9"):
                env.step(0)


def test_the_command_comes_from_the_argument_or_the_package_or_path(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    with pytest.raises(derny.DernyError, match="cannot find the program 'no-derny'.*DERNY_COMMAND"):
        gymnasium.make("Sprint-v1", command="no-derny")
    monkeypatch.delenv("DERNY_COMMAND")
    gymnasium.make("Sprint-v1").close()

    # As pip leaves it: a copy elsewhere, with a record of its source.
    site = tmp_path / "site"
    shutil.copytree(ROOT / "python/derny", site / "derny")
    record = site / "derny-0.dist-info/direct_url.json"
    record.parent.mkdir()
    record.write_text(json.dumps({"url": (ROOT / "python").as_uri(), "dir_info": {}}))
    monkeypatch.setenv("PYTHONPATH", str(site))
    program = [sys.executable, "-c", "import derny; derny.DernyEnv('Sprint-v2')"]
    subprocess.run(program, check=True)

    record.unlink()
    script = tmp_path / "derny"
    script.write_text(f'#!/bin/sh\ntouch "{tmp_path}/used"\nexec node "{CLI}" "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    subprocess.run(program, check=True)
    assert (tmp_path / "used").exists()


def test_another_protocol_or_program_is_refused() -> None:
    greet = """
import struct, sys
text = b'{"protocol": 2, "derny": "9.0.0"}'
sys.stdout.buffer.write(struct.pack("<II", len(text), 0) + text)
"""
    with pytest.raises(derny.DernyError, match="derny 9.0.0 speaks protocol 2"):
        gymnasium.make("Sprint-v1", command=[sys.executable, "-c", greet])
    with pytest.raises(derny.DernyError, match="something other than derny's greeting"):
        gymnasium.make("Sprint-v1", command=["echo", "hello there"])

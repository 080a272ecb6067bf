import json
from pathlib import Path

import numpy as np
from support import derny_json
from tensorboard.backend.event_processing.event_multiplexer import EventMultiplexer


def test_tensorboard_reads_every_metric(tmp_path: Path) -> None:
    spec = {
        "name": "../côte/d'or",
        "environment": {"id": "CartPole-v1"},
        "agent": {"type": "ppo", "copies": 1, "epochs": 1},
        "budget": {"steps": 1000},
        "seeds": [0, 1],
        "evaluation": {"checks": 2, "validationEpisodes": 2, "testEpisodes": 2},
    }
    (tmp_path / "spec.json").write_text(json.dumps(spec))
    run = derny_json("run", tmp_path / "spec.json", "--out", tmp_path / "run", "--workers", 1, "--tensorboard")
    events = EventMultiplexer().AddRunsFromDirectory(run["tensorboard"]).Reload()
    rows = [json.loads(line) for line in (tmp_path / "run/metrics.jsonl").read_text().splitlines()]

    assert len(events.Runs()) == 2
    for index, (name, trial) in enumerate(zip(sorted(events.Runs()), run["trials"], strict=True)):
        expected = {"test": [(trial["steps"], trial["test"]["score"])]}
        for row in (row for row in rows if row["trial"] == index):
            for tag in row.keys() - {"trial", "steps"}:
                expected.setdefault(tag, []).append((row["steps"], np.float32(row[tag])))
        tags = events.Runs()[name]["scalars"]
        assert {"validation", "entropy"} < set(tags)
        assert {tag: [(event.step, event.value) for event in events.Scalars(name, tag)] for tag in tags} == expected

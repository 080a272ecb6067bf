import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, derny_json
from train_sprint import SPRINT, train

import derny


def test_the_exported_policy_races_as_the_model_does(tmp_path: Path) -> None:
    policies = tmp_path / "policies.mjs"
    model = train(steps=8192, seed=0, out=policies)
    margins, actions_used = [], set()
    with derny.DernyEnv("Sprint-v1", ticksPerDecision=SPRINT["ticksPerDecision"]) as env:
        for race_seed in range(3):
            observation, info = env.reset(options={"raceSeed": race_seed})
            while "score" not in info:
                action, _ = model.predict(env.scaling(observation), deterministic=True)
                actions_used.add(int(action))
                observation, *_, info = env.step(action)
            margins.append(info["score"])
    assert len(actions_used) > 1

    race = derny_json("race", f"{policies}#sb3-ppo", "--rival", "standard", "--seeds", "0..2")
    assert race["meanMargin"] == pytest.approx(np.mean(margins), abs=1e-9)
    boards = derny_json("leaderboard", policies, "--seeds", "0..2")["boards"]
    (entry,) = (row for row in boards[0]["rows"] if row["entry"] == "sb3-ppo")
    assert entry["meanMargin"]["value"] == pytest.approx(np.mean(margins), abs=1e-9)


def test_the_manuals_examples_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    Path("manual.py").write_text("".join(blocks), "utf-8")
    runpy.run_path("manual.py")
    assert "always-gas" in (tmp_path / "policies.mjs").read_text()

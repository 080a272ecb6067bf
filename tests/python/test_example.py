import json
import re
import runpy
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize
from support import ROOT, derny_json, in_node
from train_sprint import SPRINT, STEPS, ScaledVecEnv, train

import derny


def rounded(model: PPO) -> Any:
    """The export computes in doubles, on weights of five digits. Otherwise two nearly equal actions can swap."""
    network = model.policy.double()
    for weights in network.parameters():
        weights.data.apply_(lambda weight: float(f"{weight:.5g}"))
    return network


def race_in_python(model: PPO, *, scaled: bool, **options: Any) -> float:
    """The mean margin over three races, from the lead."""
    network, margins, actions_used = rounded(model), [], set()
    with derny.DernyEnv("Sprint-v2", rivals=[{"rival": "racer", "start": "lead"}], **options) as env:
        for race_seed in range(3):
            observation, info = env.reset(options={"raceSeed": race_seed})
            while "score" not in info:
                seen = torch.from_numpy(env.scaling(observation) if scaled else observation)
                action = int(network.action_net(network.mlp_extractor.forward_actor(seen)).argmax())
                actions_used.add(action)
                observation, *_, info = env.step(action)
            margins.append(info["score"])
    assert len(actions_used) > 1
    return float(np.mean(margins))


def race_in_derny(policies: Path) -> Any:
    return derny_json("race", policies, "--rival", "racer", "--start", "lead", "--seeds", "0..2")["meanMargin"]


def test_a_default_model_races_the_same_in_derny(tmp_path: Path) -> None:
    torch.set_num_threads(1)
    with gymnasium.make("Sprint-v2") as env:
        model = PPO("MlpPolicy", env, seed=0).learn(1)
        derny.export_sb3(env, model, tmp_path / "policies.mjs", "default")
    assert race_in_derny(tmp_path / "policies.mjs") == pytest.approx(race_in_python(model, scaled=False), abs=1e-9)


def test_a_model_of_continuous_actions_asks_for_the_same_watts(tmp_path: Path) -> None:
    with derny.DernyEnv("Pacing-v1", actions="watts") as env:
        model = PPO("MlpPolicy", env, seed=0)
        action_net: Any = model.policy.action_net
        action_net.bias.data += 230
        action_net.weight.data *= 5000
        observation, _ = env.reset(seed=0)
        derny.export_sb3(env, model, tmp_path / "policies.mjs", "watts")
        seen = json.dumps(dict(zip(env.observation_names, observation, strict=True)))
    asked = in_node(
        f"import {{ POLICIES }} from {json.dumps((tmp_path / 'policies.mjs').as_uri())};"
        f"console.log(POLICIES.watts({{ observation: {seen} }}).power)"
    )
    (watts,) = model.predict(observation, deterministic=True)[0]
    assert abs(watts - 230) > 1
    assert asked == pytest.approx(watts, abs=0.1)


def test_a_model_that_cannot_be_exported_is_refused(tmp_path: Path) -> None:
    with derny.DernyEnv("Sprint-v2") as env:
        normalised = PPO("MlpPolicy", VecNormalize(DummyVecEnv([lambda: env])))
        for model, cause in [(DQN("MlpPolicy", env, buffer_size=1), "PPO or A2C"), (normalised, "as they are")]:
            with pytest.raises(derny.InputError, match=cause):
                derny.export_sb3(env, model, tmp_path / "policies.mjs", "refused")


def test_the_examples_policy_races_as_its_model_does(tmp_path: Path) -> None:
    policies = tmp_path / "policies.mjs"
    model = train(steps=8192, seed=0, out=policies)
    margin = race_in_python(model, scaled=True, ticksPerDecision=SPRINT["ticksPerDecision"])
    assert race_in_derny(policies) == pytest.approx(margin, abs=1e-9)
    boards = derny_json("leaderboard", policies, "--seeds", "0..2", "--board", "field")["boards"]
    (entry,) = (row for row in boards[0]["rows"] if row["entry"] == "sb3-ppo")
    assert entry["rating"]["low"] < entry["rating"]["value"] < entry["rating"]["high"]


def test_the_example_wins(tmp_path: Path) -> None:
    policies = tmp_path / "policies.mjs"
    train(steps=STEPS, seed=0, out=policies)
    assert derny_json("race", policies, "--rival", "racer", "--seeds", "0..99")["wins"] > 50


def test_an_episode_that_is_cut_short_gives_its_last_observation() -> None:
    options: dict[str, Any] = {"course": "flat-4km", "blocks": 4}
    with derny.DernyEnv("Pacing-v1", **options) as env:
        first = env.scaling(env.reset(seed=0)[0])
        last = env.scaling(env.step(3)[0])
    envs = ScaledVecEnv(derny.DernyVectorEnv("Pacing-v1", autoreset_mode="SameStep", max_episode_steps=1, **options))
    envs.reset()
    observations, _, dones, (info,) = envs.step(np.array([3]))
    envs.close()
    assert dones[0] and info["TimeLimit.truncated"]
    np.testing.assert_equal([observations, info["terminal_observation"]], [[first], last])


def test_the_manuals_examples_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    Path("manual.py").write_text("".join(blocks), "utf-8")
    runpy.run_path("manual.py")
    assert "always-gas" in (tmp_path / "policies.mjs").read_text()

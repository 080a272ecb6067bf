"""Trains Stable-Baselines3's PPO on the fair sprint, and writes its network as a policy for `derny leaderboard`."""

import argparse
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecMonitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

import derny

SPRINT: dict[str, Any] = {
    # Two decisions a second: a random action then lasts long enough to make a difference.
    "ticksPerDecision": 60,
    "shaping": True,
    # The reward is steepest around a dead heat, so a narrow win is worth much more than a narrow loss.
    "marginScale": 0.6,
}
STEPS = 500_000
COPIES = 64
LEARNING_RATE = 3e-3


class ScaledVecEnv(VecEnv):
    """Stable-Baselines3's own vector interface, with observations scaled as the exported policy will scale them."""

    def __init__(self, envs: derny.DernyVectorEnv) -> None:
        self.envs = envs
        limit = envs.scaling.limit
        scaled_space = gymnasium.spaces.Box(-limit, limit, envs.single_observation_space.shape)
        super().__init__(envs.num_envs, scaled_space, envs.single_action_space)

    def reset(self) -> NDArray[np.float64]:
        observations, _ = self.envs.reset(seed=self._seeds[0])
        self._reset_seeds()
        return self.envs.scaling(observations)

    def step_async(self, actions: NDArray[Any]) -> None:
        self.actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, ends = self.envs.step(self.actions)
        dones = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        # An ended copy has already been reset. PPO reads the old episode's last observation from its info.
        for copy in np.flatnonzero(dones):
            infos[copy]["terminal_observation"] = self.envs.scaling(ends["final_obs"][copy])
            infos[copy]["TimeLimit.truncated"] = bool(truncated[copy] and not terminated[copy])
        return self.envs.scaling(observations), rewards, dones, infos

    def close(self) -> None:
        self.envs.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def set_attr(self, *args: Any, **kwargs: Any) -> None:
        raise TypeError("the copies live in Node, and have no Python attributes")

    def env_method(self, *args: Any, **kwargs: Any) -> list[Any]:
        raise TypeError("the copies live in Node, and have no Python methods")


def train(steps: int, seed: int, out: Path) -> PPO:
    # A network this small is slower on several threads.
    torch.set_num_threads(1)
    envs = derny.DernyVectorEnv("Sprint-v2", COPIES, autoreset_mode="SameStep", **SPRINT)
    model = PPO(
        "MlpPolicy",
        VecMonitor(ScaledVecEnv(envs)),
        learning_rate=lambda share_left: LEARNING_RATE * share_left,
        n_steps=64,
        batch_size=512,
        n_epochs=4,
        gamma=1,
        gae_lambda=0.97,
        ent_coef=0.01,
        seed=seed,
        device="cpu",
        verbose=1,
    )
    model.learn(steps, log_interval=10)
    envs.close()
    derny.export_sb3(envs, model, out, name="sb3-ppo")
    return model


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/sb3/policies.mjs"))
    arguments = parser.parse_args()
    train(arguments.steps, arguments.seed, arguments.out)
    print(f"Wrote {arguments.out}")

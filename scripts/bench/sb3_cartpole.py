"""Trains Stable-Baselines3 on CartPole-v1, on one thread, and prints the CPU time.

Usage: sb3_cartpole.py dqn|ppo STEPS. The settings equal those in learners.ts.
"""

import json
import sys
import time

import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm


def create_model(agent: str) -> BaseAlgorithm:
    network = {"net_arch": [64, 64], "activation_fn": torch.nn.ReLU}
    if agent == "ppo":
        return PPO("MlpPolicy", "CartPole-v1", policy_kwargs=network, seed=0, device="cpu")
    return DQN(
        "MlpPolicy",
        "CartPole-v1",
        policy_kwargs=network,
        learning_rate=1e-3,
        buffer_size=100_000,
        learning_starts=1000,
        batch_size=64,
        train_freq=4,
        target_update_interval=500,
        exploration_fraction=0.2,
        exploration_final_eps=0.02,
        seed=0,
        device="cpu",
    )


def main(agent: str, steps: int) -> None:
    torch.set_num_threads(1)
    # The first updates import and set up more of PyTorch.
    create_model(agent).learn(1100)
    model = create_model(agent)
    started = time.process_time()
    model.learn(steps)
    print(json.dumps({"steps": model.num_timesteps, "seconds": time.process_time() - started}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))

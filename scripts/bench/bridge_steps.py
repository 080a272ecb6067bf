"""Steps a vector environment through the bridge. For each line of stdin it plays a round and prints its steps a second.

Usage: bridge_steps.py ID COPIES BATCHES. The actions equal those in bridge.ts.
"""

import sys
import time

import gymnasium
import numpy as np

import derny


def main(env_id: str, copies: int, batches: int) -> None:
    gymnasium.register_envs(derny)
    envs = gymnasium.make_vec(env_id, copies, autoreset_mode="SameStep")
    actions = 3 + (np.arange(batches)[:, None] + np.arange(copies)) % 3
    envs.reset(seed=0)
    for _ in sys.stdin:
        started = time.perf_counter()
        for batch in actions:
            envs.step(batch)
        print(batches * copies / (time.perf_counter() - started), flush=True)
    envs.close()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))

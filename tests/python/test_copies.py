import copy
import json
import pickle
from contextlib import closing
from typing import Any

import gymnasium
import numpy as np
import pytest

import derny
from derny._duel import Duel


def ride_on(env: Any) -> list[Any]:
    """The rest of the episode, and the start of the next."""
    results = [env.step(4)]
    while not (results[-1][2] or results[-1][3]):
        results.append(env.step(len(results) % 6))
    return [*results, env.reset()]


@pytest.mark.parametrize(
    ("env_id", "options"), [("OpenSprint-v1", {"max_episode_steps": 90}), ("Pacing-v1", {"course": "generated"})]
)
def test_a_copy_a_pickle_and_a_state_ride_on_alike(env_id: str, options: dict[str, Any]) -> None:
    with gymnasium.make(env_id, **options) as env:
        env.reset(seed=3)
        for step in range(20):
            env.step(3 + step % 3)
        stored = pickle.dumps(env)
        with copy.deepcopy(env) as twin:
            expected = ride_on(env)
            np.testing.assert_equal(ride_on(twin), expected)
    with pickle.loads(stored) as restored:
        state = json.dumps(restored.unwrapped.get_state())
        np.testing.assert_equal(ride_on(restored), expected)
        restored.unwrapped.set_state(json.loads(state))
        np.testing.assert_equal(restored.step(4), expected[0])


def test_a_duel_of_riders_who_differ_is_copied_in_mid_race() -> None:
    actions = {"rider_0": 3, "rider_1": 5}
    with closing(Duel(riders="drawn")) as env:
        assert "peakPower" in env.observation_names
        env.reset(seed=1)
        env.step(actions)
        state = env.get_state()
        with closing(copy.deepcopy(env)) as twin:
            expected = twin.step(actions)
        while env.agents:
            env.step(actions)
        env.set_state(state)
        np.testing.assert_equal(env.step(actions), expected)


def test_a_vector_environment_says_why_it_cannot_be_copied() -> None:
    with closing(gymnasium.make_vec("OpenSprint-v1", num_envs=2)) as envs:
        envs.reset(seed=0)
        with pytest.raises(derny.InputError, match="use single ones"):
            copy.deepcopy(envs)

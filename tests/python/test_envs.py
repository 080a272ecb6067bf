import json
from contextlib import closing
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import NormalizeObservation, RecordEpisodeStatistics
from support import in_node

import derny


@pytest.mark.filterwarnings("ignore:.*infinity", "error:.*(deterministic|not equal|close)")
@pytest.mark.parametrize("env_id", ["Pacing-v1", "Sprint-v1", "Sprint-v2", "OpenSprint-v1"])
def test_check_env_passes(env_id: str) -> None:
    with gymnasium.make(env_id) as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize(
    ("env_id", "options", "actions"),
    [
        ("Sprint-v1", {"jitter": 1, "shaping": True}, [0, 3, 4, 5, 8]),
        ("Sprint-v2", {"shaping": True, "marginScale": 0.5}, [0, 3, 4, 5, 8]),
        ("OpenSprint-v1", {}, [0, 3, 4, 5, 8]),
        ("Pacing-v1", {"course": "generated", "actions": "watts", "blocks": 10}, [[300.1], [250.7]]),
    ],
)
def test_an_episode_equals_the_typescript_one(env_id: str, options: dict[str, Any], actions: list[Any]) -> None:
    expected = in_node(f"""
        import {{ make }} from "./dist/env/index.js";
        const [id, options, actions] = {json.dumps([env_id, options, actions])};
        const env = make(id, options);
        const results = [env.reset({{ seed: 7 }})];
        while (!results.at(-1).terminated) results.push(env.step(actions[results.length % actions.length]));
        results.push(env.reset(), env.reset({{ options: {{ raceSeed: 3 }} }}));
        console.log(JSON.stringify(results.map(({{ observation, reward, terminated, truncated, info }}) =>
          reward === undefined ? [[...observation], info] : [[...observation], reward, terminated, truncated, info])));
    """)
    with gymnasium.make(env_id, **options) as env:
        results: list[tuple[Any, ...]] = [env.reset(seed=7)]
        while "score" not in results[-1][-1]:
            results.append(env.step(actions[len(results) % len(actions)]))
        results += [env.reset(), env.reset(options={"raceSeed": 3})]
    assert [[observation.tolist(), *rest] for observation, *rest in results] == expected


def test_same_step_vectors_equal_the_typescript_ones() -> None:
    expected = in_node("""
        import { createVectorEnv, make } from "./dist/env/index.js";
        const envs = createVectorEnv(() => make("Sprint-v1", { ticksPerDecision: 240 }), 3);
        envs.reset({ seed: 5 });
        const steps = Array.from({ length: 60 }, () => envs.step([0, 3, 4]));
        console.log(JSON.stringify(steps, (_, value) => (value instanceof Float64Array ? [...value] : value)));
    """)
    assert any(len({copy["terminated"] for copy in step}) == 2 for step in expected)
    with closing(gymnasium.make_vec("Sprint-v1", 3, autoreset_mode="SameStep", ticksPerDecision=240)) as envs:
        assert envs.metadata["autoreset_mode"] is gymnasium.vector.AutoresetMode.SAME_STEP
        envs.reset(seed=5)
        for step in expected:
            observations, rewards, terminated, truncated, infos = envs.step([0, 3, 4])
            assert observations in envs.observation_space
            assert observations.tolist() == [copy["observation"] for copy in step]
            assert rewards.tolist() == [copy["reward"] for copy in step]
            assert terminated.tolist() == [copy["terminated"] for copy in step]
            assert not truncated.any()
            for index in np.flatnonzero(terminated):
                assert infos["final_obs"][index].tolist() == step[index]["finalObservation"]
                assert infos["final_info"]["score"][index] == step[index]["info"]["score"]


def test_next_step_vectors_behave_as_gymnasiums_own() -> None:
    # A fixed course and rider make every episode the same, however it is seeded.
    options: dict[str, Any] = {"course": "flat-4km", "blocks": 3}
    with (
        closing(gymnasium.make_vec("Pacing-v1", 2, **options)) as batched,
        closing(gymnasium.make_vec("Pacing-v1", 2, vectorization_mode="sync", **options)) as reference,
    ):
        assert isinstance(batched, derny.DernyVectorEnv)
        ours, theirs = (NormalizeObservation(RecordEpisodeStatistics(envs)) for envs in (batched, reference))
        np.testing.assert_array_equal(ours.reset(seed=0)[0], theirs.reset(seed=0)[0])
        for _ in range(7):
            # At exactly CP the first copy scores a whole number, which must not round the second's score.
            step: tuple[Any, ...] = ours.step(np.array([3, 5]))
            expected: tuple[Any, ...] = theirs.step(np.array([3, 5]))
            np.testing.assert_equal(step[:4], expected[:4])
            infos = step[4]
            assert infos.keys() == expected[4].keys()
        assert infos["score"] == pytest.approx(infos["episode"]["r"])
        assert infos["score"][1] % 1 != 0


def test_unseeded_environments_differ() -> None:
    with gymnasium.make("Sprint-v1") as first, gymnasium.make("Sprint-v1") as second:
        assert first.reset()[1]["raceSeed"] != second.reset()[1]["raceSeed"]


def test_options_may_name_a_course_file(tmp_path: Path) -> None:
    course = tmp_path / "my road.csv"
    course.write_text("distance,elevation\n" + "".join(f"{metres},10\n" for metres in range(0, 1001, 100)))
    with derny.DernyEnv("Pacing-v1", course=course, blocks=np.int64(4)) as env:
        observation = dict(zip(env.observation_names, env.reset()[0], strict=True))
    assert (observation["distanceLeft"], observation["blockLength"]) == (1000, 250)


def test_a_bad_option_is_named() -> None:
    with pytest.raises(derny.InputError, match='jiter is not a known key; did you mean "jitter"'):
        gymnasium.make("Sprint-v1", jiter=1)
    with pytest.raises(derny.InputError, match="a function is not plain data"):
        gymnasium.make("Sprint-v1", rivals=[{"rival": lambda race: 0}])


def test_a_bad_action_is_named_and_changes_nothing() -> None:
    with derny.DernyEnv("Sprint-v1") as env:
        env.reset(seed=1)
        expected = env.step(3)[0]
        env.reset(seed=1)
        for action, cause in [(9, "from 0 to 8, not 9"), (1.5, "not 1.5"), ("gas", "not 'gas'"), ([1, 2], "not 2")]:
            with pytest.raises(derny.InputError, match=cause):
                env.step(np.array(action).tolist())
        np.testing.assert_array_equal(env.step(3)[0], expected)


def test_gymnasiums_own_vectors_keep_the_fractions_of_an_info() -> None:
    options: dict[str, Any] = {"course": "flat-4km", "blocks": 1}
    with closing(gymnasium.make_vec("Pacing-v1", 2, vectorization_mode="sync", **options)) as envs:
        envs.reset(seed=0)
        # At exactly CP the first copy scores 0, which JSON writes as an integer.
        _, rewards, _, _, infos = envs.step(np.array([3, 5]))
    assert infos["score"][0] == 0
    assert infos["score"][1] % 1 != 0
    assert infos["score"] == pytest.approx(rewards)


def test_a_seed_may_be_as_large_as_gymnasium_draws_them() -> None:
    with gymnasium.make("Sprint-v1") as env:
        drawn = env.np_random_seed
        seeds = (drawn, drawn, 0, 2**53 - 1, 2**53, 2**53 + 1, 2**100)
        first, *others = (env.reset(seed=seed)[1]["raceSeed"] for seed in seeds)
    assert first == others[0]
    assert len(set(others)) == len(others)


def test_a_vector_truncates_at_max_episode_steps_as_gymnasiums_own_does() -> None:
    options: dict[str, Any] = {"course": "flat-4km", "max_episode_steps": 3}
    with (
        closing(gymnasium.make_vec("Pacing-v1", 2, **options)) as ours,
        closing(gymnasium.make_vec("Pacing-v1", 2, vectorization_mode="sync", **options)) as theirs,
    ):
        for envs in (ours, theirs):
            envs.reset(seed=0)
        for index in range(8):
            step: tuple[Any, ...] = ours.step(np.array([3, 5]))
            np.testing.assert_equal(step[:4], theirs.step(np.array([3, 5]))[:4])
            assert step[3].all() == (index in (2, 6))

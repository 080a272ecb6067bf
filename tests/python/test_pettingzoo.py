"""PettingZoo's own checks. They run where it is installed, or where PYTHONPATH holds its source."""

from contextlib import closing

import pytest

import derny

REASON = "PettingZoo is not installed, so its API and seed tests did not run; test_duel.py covers the rest"
checks = pytest.importorskip("pettingzoo.test", reason=REASON)
conversions = pytest.importorskip("pettingzoo.utils.conversions", reason=REASON)

pytestmark = [
    pytest.mark.parametrize("rules", ["fair", "original"]),
    pytest.mark.filterwarnings("ignore:.*(infinity|ignores the reset options|render)"),
]


def test_parallel_api(rules: str) -> None:
    with closing(derny.parallel_env(rules=rules, shaping=True)) as env:
        checks.parallel_api_test(env, num_cycles=5000)
        assert env.agents == []


def test_parallel_seed(rules: str) -> None:
    checks.parallel_seed_test(lambda: derny.parallel_env(rules=rules))


def test_api_of_the_turn_based_conversion(rules: str) -> None:
    with closing(conversions.parallel_to_aec(derny.parallel_env(rules=rules, shaping=True))) as env:
        checks.api_test(env, num_cycles=5000)


def test_seed_of_the_turn_based_conversion(rules: str) -> None:
    checks.seed_test(lambda: conversions.parallel_to_aec(derny.parallel_env(rules=rules)))

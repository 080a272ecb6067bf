"""PettingZoo's own checks. They run where it is installed, or where PYTHONPATH holds its source."""

import re
import runpy
from contextlib import closing
from pathlib import Path

import pytest
from support import ROOT

import derny

REASON = "PettingZoo is not installed, so its API and seed tests did not run; test_duel.py covers the rest"
checks = pytest.importorskip("pettingzoo.test", reason=REASON)
conversions = pytest.importorskip("pettingzoo.utils.conversions", reason=REASON)

pytestmark = pytest.mark.filterwarnings("ignore:.*(infinity|ignores the reset options|render)")
both_rules = pytest.mark.parametrize("rules", ["fair", "original"])


@pytest.mark.parametrize("options", [{"rules": "fair"}, {"rules": "original"}, {"riders": "drawn"}])
def test_parallel_api(options: dict[str, str]) -> None:
    with closing(derny.parallel_env(**options, shaping=True)) as env:
        checks.parallel_api_test(env, num_cycles=5000)
        assert env.agents == []


@both_rules
def test_parallel_seed(rules: str) -> None:
    checks.parallel_seed_test(lambda: derny.parallel_env(rules=rules))


@both_rules
def test_api_of_the_turn_based_conversion(rules: str) -> None:
    with closing(conversions.parallel_to_aec(derny.parallel_env(rules=rules, shaping=True))) as env:
        checks.api_test(env, num_cycles=5000)


@both_rules
def test_seed_of_the_turn_based_conversion(rules: str) -> None:
    checks.seed_test(lambda: conversions.parallel_to_aec(derny.parallel_env(rules=rules)))


def test_the_manuals_example_runs(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    # Its block is marked `py`, so that test_example.py, which runs without PettingZoo, leaves it out.
    (block,) = re.findall(r"```py\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "manual.py").write_text(block, "utf-8")
    runpy.run_path(str(tmp_path / "manual.py"), {"derny": derny})
    assert abs(float(capsys.readouterr().out)) > 0

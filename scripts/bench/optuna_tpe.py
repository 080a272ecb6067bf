"""Optuna's TPE on two standard test functions, one trial at a time, with its default settings and with its joint model.

Arguments: the number of studies, and the trials of each. Prints each study's lowest value, as JSON.
"""

import json
import math
import sys
import warnings
from collections.abc import Callable

import optuna

HARTMANN_HEIGHTS = [1.0, 1.2, 3.0, 3.2]
HARTMANN_SCALES = [
    [10, 3, 17, 3.5, 1.7, 8],
    [0.05, 10, 17, 0.1, 8, 14],
    [3, 3.5, 1.7, 10, 17, 8],
    [17, 8, 0.05, 10, 0.1, 14],
]
HARTMANN_CENTRES = [
    [0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886],
    [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991],
    [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650],
    [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381],
]


def branin(trial: optuna.Trial) -> float:
    x, y = trial.suggest_float("x", -5, 10), trial.suggest_float("y", 0, 15)
    valley = y - 5.1 / (4 * math.pi**2) * x**2 + 5 / math.pi * x - 6
    return float(valley * valley + 10 * (1 - 1 / (8 * math.pi)) * math.cos(x) + 10)


def hartmann(trial: optuna.Trial) -> float:
    point = [trial.suggest_float(f"x{axis}", 0, 1) for axis in range(6)]
    return -sum(
        height * math.exp(-sum(scale * (x - at) ** 2 for scale, x, at in zip(scales, point, centre, strict=True)))
        for height, scales, centre in zip(HARTMANN_HEIGHTS, HARTMANN_SCALES, HARTMANN_CENTRES, strict=True)
    )


def lowest(objective: Callable[[optuna.Trial], float], sampler: optuna.samplers.TPESampler, trials: int) -> float:
    study = optuna.create_study(sampler=sampler)
    study.optimize(objective, n_trials=trials)
    return float(study.best_value)


def main() -> None:
    studies, trials = int(sys.argv[1]), int(sys.argv[2])
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    samplers: dict[str, Callable[[int], optuna.samplers.TPESampler]] = {
        "default": lambda seed: optuna.samplers.TPESampler(seed=seed),
        "multivariate": lambda seed: optuna.samplers.TPESampler(seed=seed, multivariate=True),
    }
    values = {
        name: {
            kind: [lowest(objective, sampler(seed), trials) for seed in range(studies)]
            for kind, sampler in samplers.items()
        }
        for name, objective in {"Branin": branin, "Hartmann-6": hartmann}.items()
    }
    print(json.dumps({"version": optuna.__version__, "values": values}))


if __name__ == "__main__":
    main()

"""Exports a Stable-Baselines3 model. It imports neither that package nor PyTorch, which are optional."""

import os
from typing import Any, Literal

import numpy as np
from gymnasium import spaces

from derny._export import AnyEnv, export_policy, own_env
from derny._server import InputError

ACTIVATIONS: dict[str, Literal["relu", "tanh"]] = {"ReLU": "relu", "Tanh": "tanh"}


def _takes_scaled(model: Any, env: AnyEnv) -> bool:
    session = own_env(env)._session
    if model.get_vec_normalize_env() is None and model.observation_space.shape == session.observation_space.shape:
        if model.observation_space == session.observation_space:
            return False
        space, limit = model.observation_space, session.scaling.limit
        if np.all(space.low == -limit) and np.all(space.high == limit):
            return True
    raise InputError("the model must take env's observations as they are, or as env.unwrapped.scaling gives them")


def export_sb3(env: AnyEnv, model: Any, path: str | os.PathLike[str], name: str, *, samples: bool = False) -> None:
    """`export_policy` for a PPO or A2C model with an `MlpPolicy`, which gives its layers, activation and scaling.

    The policy acts as `model.predict` does with `deterministic=True`, unless it `samples`.
    """
    policy = model.policy
    is_plain = hasattr(policy, "mlp_extractor") and type(policy.pi_features_extractor).__name__ == "FlattenExtractor"
    if not is_plain or policy.activation_fn.__name__ not in ACTIVATIONS or policy.squash_output:
        raise InputError("export_sb3 takes PPO or A2C with an MlpPolicy of Tanh or ReLU; for others use export_policy")
    actor = [layer for layer in [*policy.mlp_extractor.policy_net, policy.action_net] if hasattr(layer, "weight")]
    layers = [(np.array(layer.weight.tolist()), np.array(layer.bias.tolist())) for layer in actor]
    if isinstance(model.action_space, spaces.Box):
        # The model's outputs are actions, and derny's span the actions' bounds from -1 to 1.
        low, high = model.action_space.low, model.action_space.high
        weights, biases = layers[-1]
        layers[-1] = (2 * weights / (high - low)[:, None], (2 * biases - high - low) / (high - low))
    activation = ACTIVATIONS[policy.activation_fn.__name__]
    export_policy(env, layers, path, name, activation=activation, samples=samples, scaled=_takes_scaled(model, env))

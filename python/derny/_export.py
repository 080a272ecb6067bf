"""Brings a trained network back to derny."""

import os
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

import numpy as np
from gymnasium import Env
from gymnasium.vector import VectorEnv
from numpy.typing import ArrayLike

from derny._duel import Duel
from derny._envs import DernyEnv, DernyVectorEnv
from derny._server import InputError, encode
from derny._session import open_copies

AnyEnv = Env[Any, Any] | VectorEnv[Any, Any, Any] | Duel


def own_env(env: AnyEnv) -> DernyEnv | DernyVectorEnv | Duel:
    base = env.unwrapped
    if not isinstance(base, DernyEnv | DernyVectorEnv | Duel):
        raise InputError(f"export_policy needs one of derny's environments, not a {type(base).__name__}")
    return base


def export_policy(
    env: AnyEnv,
    layers: Iterable[tuple[ArrayLike, ArrayLike]],
    path: str | os.PathLike[str],
    name: str,
    *,
    activation: Literal["relu", "tanh"] = "relu",
    samples: bool = False,
    scaled: bool = True,
) -> None:
    """Writes a `policies.mjs` whose policy `name` is a network trained in `env`, and beside it the network as data.

    The network takes `env.unwrapped.scaling(observation)`, or with `scaled=False` the observation itself. It has
    `activation` between its dense layers. Each layer is a weight matrix, outputs by inputs as in PyTorch, and its
    biases. Continuous outputs from -1 to 1 span the bounds. The policy is greedy, unless it `samples` from the softmax
    of its outputs, which it can do in the sprint.
    """
    base = own_env(env)
    # A policy always scales and clips. So a raw input gets a spread too wide to clip, and weights that undo it.
    spread = 10 ** np.ceil(np.log10(np.abs(base.scaling.centre) + 100 * base.scaling.spread))
    sizes = [len(base.observation_names)]
    parts = [np.empty(0)]
    for index, layer in enumerate(layers):
        weights, biases = (np.asarray(part, np.float64) for part in layer)
        if weights.shape != (biases.size, sizes[-1]):
            raise InputError(
                f"layer {index} has {sizes[-1]} inputs and {biases.size} biases, so its weights must have the shape "
                f"{(biases.size, sizes[-1])}, not {weights.shape}"
            )
        if index == 0 and not scaled:
            weights = weights * spread
        sizes.append(biases.size)
        parts += [weights.T.ravel(), biases.ravel()]
    # A server of its own, so that a training that was interrupted or closed can still be saved.
    with closing(open_copies(base._session.command, base._session.environment).server) as server:
        scaling = {} if scaled else {"spread": spread}
        request = encode(op="export", name=name, sizes=sizes, activation=activation, samples=samples, **scaling)
        reply, _ = server.request(request, np.concatenate(parts))
    target = Path(path)
    if target.is_file() and target.stat().st_size > 0 and not target.read_bytes().startswith(b"// Written by derny."):
        raise InputError(f"{target} was not written by derny, and is left as it is; choose another path")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(reply["module"].encode())
    target.with_suffix(".data.json").write_bytes(reply["data"].encode())

"""Trains PPO on CartPole with the whole loop compiled by JAX, on one core, and prints the CPU time.

Usage: jax_cartpole.py STEPS. The settings equal those in learners.ts: two 64x64 ReLU networks, Adam, and gradients
clipped at 0.5. `seconds` leaves out the compilation.
"""

import json
import os
import sys
import time
from typing import Any

import jax
import jax.numpy as jnp

COPIES, ROLLOUT_STEPS, EPOCHS, BATCH_SIZE = 64, 64, 2, 512
ROWS = COPIES * ROLLOUT_STEPS
DISCOUNT, LAMBDA, CLIP, LEARNING_RATE = 0.99, 0.95, 0.2, 1e-3

# JAX may be absent where the types are checked. A tree is any nesting of lists and tuples of arrays.
Array = Any
Tree = Any
tree_map = jax.tree_util.tree_map


def network(key: Array, outputs: int, gain: float) -> Tree:
    sizes = (4, 64, 64, outputs)
    gains = (2**0.5, 2**0.5, gain)
    layers = zip(jax.random.split(key, 3), sizes[:-1], sizes[1:], gains, strict=True)
    return [(jax.random.normal(k, (m, n)) * g / m**0.5, jnp.zeros(n)) for k, m, n, g in layers]


def forward(layers: Tree, x: Array) -> Array:
    for weights, biases in layers[:-1]:
        x = jax.nn.relu(x @ weights + biases)
    return x @ layers[-1][0] + layers[-1][1]


def fresh_states(key: Array) -> Array:
    return jax.random.uniform(key, (COPIES, 4), minval=-0.05, maxval=0.05)


def physics(state: Array, action: Array) -> Array:
    _, speed, angle, spin = state.T
    sin, cos = jnp.sin(angle), jnp.cos(angle)
    push = (20.0 * action - 10.0 + 0.05 * spin**2 * sin) / 1.1
    angular = (9.8 * sin - cos * push) / (0.5 * (4 / 3 - 0.1 * cos**2 / 1.1))
    linear = push - 0.05 * angular * cos / 1.1
    return state + 0.02 * jnp.stack([speed, linear, spin, angular], 1)


def log_probability(logits: Array, action: Array) -> Array:
    return jnp.sum(jax.nn.log_softmax(logits) * jax.nn.one_hot(action, 2), 1)


def loss(nets: Tree, batch: Tree) -> Array:
    seen, action, old, advantage, target = batch
    ratio = jnp.exp(log_probability(forward(nets[0], seen), action) - old)
    gain = jnp.minimum(ratio * advantage, jnp.clip(ratio, 1 - CLIP, 1 + CLIP) * advantage)
    return jnp.mean(0.5 * (forward(nets[1], seen)[:, 0] - target) ** 2 - gain)


def clipped(gradient: Tree) -> Tree:
    norm = jnp.sqrt(sum(jnp.sum(g * g) for g in jax.tree_util.tree_leaves(gradient)))
    return tree_map(lambda g: g * jnp.minimum(1.0, 0.5 / (norm + 1e-8)), gradient)


def learn(optimiser: Tree, batch: Tree) -> tuple[Tree, None]:
    nets, first, second, count = optimiser
    gradient = [clipped(g) for g in jax.grad(loss)(nets, batch)]
    count += 1
    first = tree_map(lambda m, g: 0.9 * m + 0.1 * g, first, gradient)
    second = tree_map(lambda v, g: 0.999 * v + 0.001 * g * g, second, gradient)
    size = LEARNING_RATE * jnp.sqrt(1 - 0.999**count) / (1 - 0.9**count)
    nets = tree_map(lambda w, m, v: w - size * m / (jnp.sqrt(v) + 1e-7), nets, first, second)
    return (nets, first, second, count), None


def update(carry: Tree, key: Array) -> tuple[Tree, Tree]:
    optimiser, state, age = carry
    actor, critic = optimiser[0]

    def play(now: Tree, key: Array) -> tuple[Tree, Tree]:
        state, age = now
        draw, restart = jax.random.split(key)
        logits = forward(actor, state)
        action = jax.random.categorical(draw, logits)
        after = physics(state, action)
        ended = (jnp.abs(after[:, 0]) > 2.4) | (jnp.abs(after[:, 2]) > 0.2095) | (age >= 499)
        row = (state, action, log_probability(logits, action), forward(critic, state)[:, 0], ended, ended * (age + 1))
        return (jnp.where(ended[:, None], fresh_states(restart), after), jnp.where(ended, 0, age + 1)), row

    def back(later: Tree, row: Tree) -> tuple[Tree, Array]:
        advantage, next_value = later
        value, ended = row
        advantage = 1 + DISCOUNT * ~ended * (next_value + LAMBDA * advantage) - value
        return (advantage, value), advantage

    playing, shuffling = jax.random.split(key)
    (state, age), (seen, action, old, value, ended, length) = jax.lax.scan(
        play, (state, age), jax.random.split(playing, ROLLOUT_STEPS)
    )
    _, advantage = jax.lax.scan(back, (jnp.zeros(COPIES), forward(critic, state)[:, 0]), (value, ended), reverse=True)
    normal = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
    rows = tree_map(lambda a: a.reshape(ROWS, *a.shape[2:]), (seen, action, old, normal, value + advantage))

    def epoch(optimiser: Tree, key: Array) -> Tree:
        order = jax.random.permutation(key, ROWS).reshape(-1, BATCH_SIZE)
        return jax.lax.scan(learn, optimiser, tree_map(lambda a: a[order], rows))

    optimiser, _ = jax.lax.scan(epoch, optimiser, jax.random.split(shuffling, EPOCHS))
    return (optimiser, state, age), (length.sum(), ended.sum())


def main(updates: int) -> None:
    def train(key: Array) -> Tree:
        keys = jax.random.split(key, 4)
        nets = [network(keys[0], 2, 0.01), network(keys[1], 1, 0.1)]
        zeros = tree_map(jnp.zeros_like, nets)
        start = ((nets, zeros, zeros, 0.0), fresh_states(keys[2]), jnp.zeros(COPIES, int))
        return jax.lax.scan(update, start, jax.random.split(keys[3], updates))[1]

    # JAX sizes its thread pool by the cores that it may use. With more than one, it spends CPU time on hand-overs.
    if sys.platform == "linux":
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    started = time.process_time()
    compiled = jax.jit(train).lower(jax.random.key(0)).compile()
    ready = time.process_time()
    lengths, episodes = jax.block_until_ready(compiled(jax.random.key(0)))
    seconds = time.process_time() - ready
    last = -max(updates // 10, 1)
    result = {"steps": updates * ROWS, "seconds": seconds, "compileSeconds": ready - started}
    print(json.dumps(result | {"meanReturn": float(lengths[last:].sum() / episodes[last:].sum())}))


if __name__ == "__main__":
    main(int(sys.argv[1]) // ROWS)

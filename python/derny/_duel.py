"""The two-rider sprint. All of PettingZoo's parallel API is here, and only its base class is in `_pettingzoo`."""

import warnings
from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any, TypeVar

import numpy as np
from gymnasium import spaces

from derny._envs import Info, refuse_rendering, split_rows, with_floats
from derny._server import Command, Doubles, InputError
from derny._session import Session

Infos = dict[str, Info]
Observations = dict[str, Doubles]
Value = TypeVar("Value")


class Duel:
    """Two riders in one Node process."""

    def __init__(self, *, command: Command | None = None, render_mode: str | None = None, **options: Any) -> None:
        refuse_rendering("the duel", render_mode)
        self._session = Session(command, op="makeDuel", options=options)
        self.metadata: Info = {"name": "derny_duel", "render_modes": [], "is_parallelizable": True}
        self.render_mode = None
        self.possible_agents = self._session.agents
        self.agents: list[str] = []
        self.observation_names = self._session.observation_names
        self.scaling = self._session.scaling
        # Each rider has spaces of its own, so that seeding one's samples leaves the other's alone.
        self.observation_spaces = {agent: deepcopy(self._session.observation_space) for agent in self.possible_agents}
        self.action_spaces = {agent: deepcopy(self._session.action_space) for agent in self.possible_agents}

    @property
    def unwrapped(self) -> "Duel":
        return self

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[Observations, Infos]:
        """Starts a race, and gives each rider's observation and info. The only option is `raceSeed`."""
        known = {key: value for key, value in (options or {}).items() if key == "raceSeed"}
        # PettingZoo requires that reset take options that it does not know.
        if unknown := [key for key in options or {} if key not in known]:
            warnings.warn(f"the duel ignores the reset options {unknown}; it knows only raceSeed", stacklevel=2)
        observations, *_, infos = self._unpack(*self._session.reset(seed, known, np.random.default_rng()))
        self.agents = list(self.possible_agents)
        return observations, infos

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Plays both actions, and gives the observations, rewards, terminations, truncations and infos, by rider."""
        if not self.agents:
            raise InputError("the duel: no race is under way; call reset() first")
        if not isinstance(actions, Mapping) or set(actions) != set(self.agents):
            raise InputError(f"the duel: the actions must be a dict with the keys {self.agents}, not {actions!r}")
        result = self._unpack(*self._session.step([actions[agent] for agent in self.agents]))
        _, _, terminations, _, _ = result
        self.agents = [agent for agent in self.agents if not terminations[agent]]
        return result

    def get_state(self) -> Any:
        """All that `set_state` needs, as data that JSON can hold. The two are far quicker than a copy."""
        return self._session.get_state()

    def set_state(self, state: Any) -> None:
        self.agents = list(self.possible_agents) if self._session.set_state(state)["isUnderWay"] else []

    def close(self) -> None:
        self._session.server.close()

    def _by_rider(self, values: Iterable[Value]) -> dict[str, Value]:
        return dict(zip(self.possible_agents, values, strict=True))

    def _unpack(
        self, reply: Any, numbers: Doubles
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        observations, rewards, terminated, truncated = split_rows(numbers, len(self.possible_agents))
        return (
            self._by_rider(observations),
            self._by_rider(rewards.tolist()),
            self._by_rider(terminated.tolist()),
            self._by_rider(truncated.tolist()),
            self._by_rider(with_floats(note["info"]) for note in reply["notes"]),
        )


def parallel_env(**options: Any) -> Duel:
    """Makes the two-rider sprint as a PettingZoo `ParallelEnv`. `options` are those of `createDuel`, and `command`."""
    try:
        from derny._pettingzoo import DernyParallelEnv
    except ModuleNotFoundError as error:
        if error.name != "pettingzoo":
            raise
        message = "derny.parallel_env needs PettingZoo, which is optional; install it with `pip install pettingzoo`"
        raise ModuleNotFoundError(message, name=error.name) from None
    return DernyParallelEnv(**options)

"""Gymnasium's two interfaces over a session. A reply's numbers are the observations, rewards and both flags."""

from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from derny._server import Command, Doubles, InputError
from derny._session import open_copies

Info = dict[str, Any]
Flags = NDArray[np.bool_]


def refuse_rendering(name: str, render_mode: str | None) -> None:
    if render_mode is not None:
        # A TypeError, on which Stable-Baselines3 tries again without rendering.
        raise TypeError(f"{name} does not render; `derny site` replays an exported policy")


def _environment(env_id: str, render_mode: str | None, options: dict[str, Any]) -> dict[str, Any]:
    refuse_rendering(env_id, render_mode)
    return {**options, "id": env_id}


def with_floats(info: Info) -> Info:
    """JSON writes 2.0 as 2, and Gymnasium would then cut every copy's value to an integer. Only the seed is one."""
    for key, value in info.items():
        if type(value) is dict:
            with_floats(value)
        elif type(value) is int and key != "raceSeed":
            info[key] = float(value)
    return info


def split_rows(numbers: Doubles, size: int) -> tuple[Doubles, Doubles, Flags, Flags]:
    """The observations, rewards, `terminated` and `truncated` of `size` copies or riders."""
    flags = numbers[-2 * size :].astype(np.bool_)
    return numbers[: -3 * size].reshape(size, -1), numbers[-3 * size : -2 * size], flags[:size], flags[size:]


class DernyEnv(Env[Doubles, Any]):
    """One environment in its own Node process. `options` are those of a spec's `environment`."""

    def __init__(
        self, env_id: str, *, command: Command | None = None, render_mode: str | None = None, **options: Any
    ) -> None:
        self.metadata = {"render_modes": []}
        self._session = open_copies(command, _environment(env_id, render_mode, options))
        self.observation_space = self._session.observation_space
        self.action_space = self._session.action_space
        self.observation_names = self._session.observation_names
        self.scaling = self._session.scaling

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Doubles, Info]:
        super().reset(seed=seed)
        reply, numbers = self._session.reset(seed, options, self.np_random)
        return numbers[:-3], with_floats(reply["notes"][0]["info"])

    def step(self, action: ArrayLike) -> tuple[Doubles, float, bool, bool, Info]:
        reply, numbers = self._session.step(action)
        reward, terminated, truncated = numbers[-3:].tolist()
        info = with_floats(reply["notes"][0]["info"]) if reply["notes"] else {}
        return numbers[:-3], reward, bool(terminated), bool(truncated), info

    def get_state(self) -> Any:
        """All that `set_state` needs, as data that JSON can hold. The two are far quicker than a copy."""
        return self._session.get_state()

    def set_state(self, state: Any) -> None:
        self._session.set_state(state)

    def close(self) -> None:
        self._session.server.close()


class DernyVectorEnv(VectorEnv[Doubles, Any, Any]):
    """`num_envs` environments in one Node process, all stepped by one message."""

    def __init__(
        self,
        env_id: str,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        command: Command | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        # There is nothing for __del__ to close until the session has started.
        self.closed = True
        mode = AutoresetMode(autoreset_mode)
        if mode is AutoresetMode.DISABLED:
            raise InputError('autoreset_mode is NextStep or SameStep; for Disabled, use vectorization_mode="sync"')
        environment = _environment(env_id, render_mode, options)
        self._session = open_copies(command, environment, num_envs, mode, max_episode_steps)
        self.closed = False
        self.metadata = {"render_modes": [], "autoreset_mode": mode}
        self.num_envs = num_envs
        self.single_observation_space = self._session.observation_space
        self.single_action_space = self._session.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_names = self._session.observation_names
        self.scaling = self._session.scaling

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Doubles, Info]:
        super().reset(seed=seed)
        observations, *_, infos = self._unpack(*self._session.reset(seed, options, self.np_random))
        return observations, infos

    def step(self, actions: ArrayLike) -> tuple[Doubles, Doubles, Flags, Flags, Info]:
        return self._unpack(*self._session.step(actions))

    def __getstate__(self) -> None:
        raise InputError("a vector environment cannot be copied or stored; use single ones")

    def close_extras(self, **kwargs: Any) -> None:
        self._session.server.close()

    def _unpack(self, reply: Any, numbers: Doubles) -> tuple[Doubles, Doubles, Flags, Flags, Info]:
        infos: Info = {}
        for note in reply["notes"]:
            info = with_floats(note["info"])
            if final := note.get("final"):
                info["final_obs"] = np.array(final["observation"], np.float64)
                info["final_info"] = with_floats(final["info"])
            self._add_info(infos, info, note["copy"])
        return *split_rows(numbers, self.num_envs), infos

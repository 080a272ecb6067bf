"""Copies of one environment, or a duel, in a server, and their spaces."""

import hashlib
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike

from derny._server import Command, Doubles, InputError, Server, encode

STEP = encode(op="step")
# JavaScript counts exactly below this.
SEED_LIMIT = 2**53


@dataclass(frozen=True, eq=False)
class Scaling:
    """What an exported network does to an observation first. Call it on one observation or on a batch."""

    centre: Doubles
    spread: Doubles
    limit: float

    def __call__(self, observation: Doubles) -> Doubles:
        return np.clip((observation - self.centre) / self.spread, -self.limit, self.limit)


def _space(described: dict[str, Any]) -> spaces.Space[Any]:
    if described["kind"] == "discrete":
        return spaces.Discrete(described["count"])
    # JSON has no infinity, and holds null for it.
    low = [-np.inf if bound is None else bound for bound in described["low"]]
    high = [np.inf if bound is None else bound for bound in described["high"]]
    return spaces.Box(np.array(low, np.float64), np.array(high, np.float64), dtype=np.float64)


def _within_limit(seed: int) -> int:
    """A seed that Gymnasium drew has 128 bits. A hash of them all keeps seeds apart that differ only at the top."""
    if not isinstance(seed, int | np.integer) or seed < SEED_LIMIT:
        return seed
    return int(hashlib.sha256(str(seed).encode()).hexdigest(), 16) % SEED_LIMIT


class Session:
    def __init__(self, command: Command | None, **request: Any) -> None:
        """Starts a server, and sends it `request`: a `make` or a `makeDuel`."""
        self.command = command
        self._request = request
        encoded = encode(**request)
        self.server = Server(command)
        try:
            made, _ = self.server.request(encoded)
        except BaseException:
            self.server.close()
            raise
        # For a duel, the one-rider environment in which a network trained there would ride.
        self.environment: dict[str, Any] = made.get("environment") or request["environment"]
        self.agents: list[str] = made.get("agents", [])
        for warning in made["warnings"]:
            warnings.warn(warning, stacklevel=2)
        self.observation_space = _space(made["observationSpace"])
        self.action_space = _space(made["actionSpace"])
        self.observation_names: tuple[str, ...] = tuple(made["observationSpace"]["names"])
        scaling = made["scaling"]
        self.scaling = Scaling(np.array(scaling["centre"]), np.array(scaling["spread"]), scaling["limit"])
        self._seeded = False

    def get_state(self) -> Any:
        return self.server.request(encode(op="getState"))[0]["state"]

    def set_state(self, state: Any) -> Any:
        """Gives the state back, as derny now holds it."""
        reply, _ = self.server.request(encode(op="setState", state=state))
        self._seeded = reply["state"]["raceSeed"] is not None
        return reply["state"]

    def __getstate__(self) -> tuple[Any, ...]:
        """A copy or a pickle starts a server of its own, and brings it to the same state."""
        return self.command, self._request, self.get_state() if self._seeded else None

    def __setstate__(self, stored: tuple[Any, ...]) -> None:
        command, request, state = stored
        Session.__init__(self, command, **request)
        if state is not None:
            self.set_state(state)

    def reset(self, seed: int | None, options: dict[str, Any] | None, rng: np.random.Generator) -> tuple[Any, Doubles]:
        # Gymnasium expects environments that were never seeded to differ. In derny they all start from seed 0.
        if seed is None and not self._seeded:
            seed = int(rng.integers(2**32))
        seeding = {} if seed is None else {"seed": _within_limit(seed)}
        reply = self.server.request(encode(op="reset", options=options or {}, **seeding))
        self._seeded = True
        return reply

    def step(self, actions: ArrayLike) -> tuple[Any, Doubles]:
        try:
            numbers = np.asarray(actions, np.float64)
        except (TypeError, ValueError):
            raise InputError(f"{self.environment['id']}: an action is made of numbers, not {actions!r}") from None
        return self.server.request(STEP, numbers)


def open_copies(
    command: Command | None,
    environment: dict[str, Any],
    copies: int = 1,
    autoreset: AutoresetMode = AutoresetMode.DISABLED,
    max_episode_steps: int | None = None,
) -> Session:
    # To Gymnasium, -1 also means no limit.
    limit = {} if max_episode_steps in (None, -1) else {"maxEpisodeSteps": max_episode_steps}
    return Session(command, op="make", environment=environment, copies=copies, autoreset=autoreset.value, **limit)

"""The only module that imports PettingZoo, which is optional."""

from pettingzoo import ParallelEnv

from derny._duel import Duel


class DernyParallelEnv(Duel, ParallelEnv):  # type: ignore[misc]
    """The duel under PettingZoo's base class, which its wrappers and conversions check for."""

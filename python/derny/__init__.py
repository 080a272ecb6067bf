"""derny's environments for Gymnasium, which importing this package registers, and its duel for PettingZoo."""

from gymnasium import register

from derny._duel import parallel_env
from derny._envs import DernyEnv, DernyVectorEnv
from derny._export import export_policy
from derny._sb3 import export_sb3
from derny._server import DernyError, InputError
from derny._session import Scaling

__all__ = [
    "DernyEnv",
    "DernyError",
    "DernyVectorEnv",
    "InputError",
    "Scaling",
    "export_policy",
    "export_sb3",
    "parallel_env",
]

for _env_id in ("Pacing-v1", "Sprint-v1", "Sprint-v2", "OpenSprint-v1"):
    register(
        _env_id,
        entry_point="derny:DernyEnv",
        vector_entry_point="derny:DernyVectorEnv",
        kwargs={"env_id": _env_id},
    )

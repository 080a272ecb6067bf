import json
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
CLI = ROOT / "dist/scripts/derny.js"


def _json_from_node(*arguments: object) -> Any:
    return json.loads(subprocess.check_output(["node", *map(str, arguments)], cwd=ROOT))


def derny_json(*arguments: object) -> Any:
    return _json_from_node(CLI, *arguments, "--json")


def in_node(code: str) -> Any:
    """Runs a module beside the built package, and gives the JSON that it prints."""
    return _json_from_node("--input-type=module", "-e", code)

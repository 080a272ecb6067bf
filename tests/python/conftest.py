import pytest
from support import CLI, ROOT


@pytest.fixture(autouse=True)
def use_this_checkout(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("DERNY_COMMAND", str(CLI))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))

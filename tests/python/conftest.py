import pytest
from support import CLI, ROOT


@pytest.fixture(autouse=True)
def use_this_checkout(monkeypatch: pytest.MonkeyPatch, tmp_path_factory: pytest.TempPathFactory) -> None:
    monkeypatch.setenv("DERNY_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("DERNY_COMMAND", str(CLI))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))

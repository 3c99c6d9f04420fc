import pytest

from bench import registry
from bench.runner import fingerprint as module
from bench.runner.fingerprint import fingerprint

FILES = {
    "mine.py": "import numpy\nfrom kit.outer import VALUE\n\ndef later():\n    import lazy\n",
    "lazy.py": "X = 1\n",
    "unused.py": "X = 1\n",
    "kit/__init__.py": "X = 1\n",
    "kit/outer.py": "from . import inner\nVALUE = 1\n",
    "kit/inner.py": "from .outer import *\n",
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("addition", "is_code"), [("Y = 2\n", True), ('# why\n"""What."""\n\n', False)])
def test_only_code_in_the_closure_of_imports_counts(tmp_path, name, addition, is_code):
    (tmp_path / "kit").mkdir()
    for path, source in FILES.items():
        (tmp_path / path).write_text(source)
    before = fingerprint(tmp_path / "mine.py", own_file=True)
    (tmp_path / name).write_text(FILES[name] + addition)
    assert (fingerprint(tmp_path / "mine.py", own_file=True) != before) == (is_code and name != "unused.py")


def test_a_method_depends_on_its_shared_layers_and_not_on_tasks_or_reports(monkeypatch):
    read, seen = module._read, set()
    monkeypatch.setattr(module, "_read", lambda path, source: seen.add(path) or read(path, source))
    fingerprint(registry.methods()["maskpoi"].path)
    assert {"layers.py", "text.py", "graphs.py", "training.py"} <= {path.name for path in seen}
    assert not {"tasks", "report", "cli", "runner"} & {path.parent.name for path in seen}

import subprocess
import sys

from support.samples import REPO

LINT = "from importlinter.cli import lint_imports; raise SystemExit(lint_imports(no_cache=True))"


def test_packages_import_only_from_the_layers_below():
    result = subprocess.run([sys.executable, "-c", LINT], cwd=REPO, capture_output=True, text=True)
    assert "2 kept, 0 broken" in result.stdout, result.stdout

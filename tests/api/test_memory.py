"""mypyc frees objects through CPython's trashcan, which writes into a collector header from 50 levels down."""

import pkgutil
import subprocess
import sys
from importlib import import_module

from support.commands import ENVIRONMENT
from support.samples import EXAMPLES

import verifier

HAS_COLLECTOR_HEADER = 1 << 14
FREE_AT_EVERY_DEPTH = f"""
from verifier import api
for depth in range(40, 60):
    nested = api.verify({str(EXAMPLES / "Timed.class")!r})
    for _ in range(depth):
        nested = [nested]
    del nested
"""


def test_every_class_of_ours_has_a_collector_header():
    names = [each.name for each in pkgutil.walk_packages(verifier.__path__, "verifier.") if "._" not in each.name]
    classes = [each for name in names for each in vars(import_module(name)).values() if isinstance(each, type)]
    ours = [cls for cls in classes if cls.__module__.startswith("verifier.")]
    assert len(ours) > 100
    assert [cls for cls in ours if not cls.__flags__ & HAS_COLLECTOR_HEADER] == []


def test_a_report_can_be_freed_deep_within_a_hosts_data():
    environment = ENVIRONMENT | {"PYTHONMALLOC": "debug"}
    done = subprocess.run([sys.executable, "-P", "-c", FREE_AT_EVERY_DEPTH], env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")

import os
import shutil
import subprocess
import sys

from project import ROOT

CALLER = """
from pictolex.callee import callee
from pictolex.storage.kernels import kernel

@kernel
def caller():
    return callee()
"""
CALLEE = """
from pictolex.storage.kernels import kernel

@kernel
def callee():
    return {}
"""


def test_compiled_code_is_reused_until_a_file_that_it_calls_changes(tmp_path):
    package = shutil.copytree(ROOT / "src/pictolex", tmp_path / "pictolex")
    (package / "caller.py").write_text(CALLER)
    program = "from pictolex.caller import caller; print(caller(), len(caller.stats.cache_hits))"

    def answer_and_cache_hits(value):
        (package / "callee.py").write_text(CALLEE.format(value))
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "compiled")}
        return subprocess.check_output(
            [sys.executable, "-c", program], cwd=tmp_path, env=environment
        )

    assert [answer_and_cache_hits(x).split() for x in (1, 1, 22)] == [
        [b"1", b"0"],
        [b"1", b"1"],
        [b"22", b"0"],
    ]

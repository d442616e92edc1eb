import os
import subprocess
import sys

PROGRAM = """
import os, sys, zhengzi
assert "onnxruntime" not in sys.modules and os.environ["ORT_DISABLE_TELEMETRY"] == "1"
"""


def test_telemetry_is_off_before_onnx_runtime_starts():
    bare = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.call([sys.executable, "-c", PROGRAM], env=bare) == 0

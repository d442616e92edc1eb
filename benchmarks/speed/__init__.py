"""The speed of every interface, a file each. `python -m benchmarks.speed --help` lists them."""

import zhengzi  # noqa: F401 (it turns off ONNX Runtime's telemetry, so it must be imported first)

"""Makes the server's stubs from proto/."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROTO = ROOT / "proto"
IMPORTS = ROOT / "third_party" / "googleapis"


def protoc(*options: str, python: Sequence[str] = (sys.executable,)) -> None:
    """`python` is the command of the Python whose grpcio-tools is used."""
    protos = sorted(str(path) for path in PROTO.rglob("*.proto"))
    plugins_on_path = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [*python, "-m", "grpc_tools.protoc", f"-I{PROTO}", f"-I{IMPORTS}", *options, *protos]
    subprocess.run(command, check=True, env=plugins_on_path)


def generate_server() -> None:
    service = ROOT / "service"
    stubs = service / "skyjo" / "v1"
    for old in stubs.glob("*_pb2*"):
        old.unlink()
    protoc(f"--python_out={service}", f"--mypy_out=quiet:{service}")
    # Unlike the stubs, this keeps the comments and the JSON names, for reflection and for OpenAPI.
    protoc(f"--descriptor_set_out={stubs / 'descriptors.binpb'}", "--include_source_info")


if __name__ == "__main__":
    generate_server()

"""Makes the server's stubs from proto/."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROTO = ROOT / "proto"
IMPORTS = ROOT / ".tools" / "proto-imports"


def copy_imports() -> None:
    """Puts the two Google protos that ours import where protoc and buf find them."""
    folder = IMPORTS / "google" / "api"
    folder.mkdir(parents=True, exist_ok=True)
    for name in "annotations.proto", "http.proto":
        shutil.copy(str(distribution("googleapis-common-protos").locate_file(f"google/api/{name}")), folder)


def protoc(*options: str) -> None:
    protos = sorted(str(path) for path in PROTO.rglob("*.proto"))
    plugins_on_path = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTO}", f"-I{IMPORTS}", *options, *protos]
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
    copy_imports()
    if "--imports-only" not in sys.argv:
        generate_server()

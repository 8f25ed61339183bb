"""Makes the Python client's stubs from proto/. `make generate-python` runs it."""

import re
import sys
import tempfile
import textwrap
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from scripts.generate import protoc

STUBS = Path(__file__).resolve().parent / "src" / "skyjo_client" / "v1"
# Stubs run on their protoc's protobuf and on later ones, so this is the protoc of the oldest that we support.
OLDEST_TOOLS = "--with", "grpcio-tools==1.71.0", "--python", sys.executable
OLDEST_PYTHON = sys.executable, "-m", "uv", "--quiet", "--no-config", "tool", "run", *OLDEST_TOOLS, "python"
CONFLICT = (
    "skyjo_client cannot load its protos, since this process has loaded other ones under the same names. "
    "Use skyjo_client.v1 and googleapis-common-protos in their place, or make them with protoc from the same release."
)


def relocated(source: str) -> str:
    """protoc writes for a package named `skyjo`, which is the server's."""
    source = source.replace("from skyjo.v1 import ", "from . import ")
    return re.sub(r"'skyjo\.v1\.\w+_pb2'", "__name__", source)


def without_version_check(source: str) -> str:
    """The package's bound on protobuf does its job, and with protobuf 6.31 it warns at every import."""
    source = re.sub(r"from google\.protobuf import runtime_version .*\n", "", source)
    return re.sub(r"_runtime_version\.ValidateProtobufRuntimeVersion\([^)]*\)\n", "", source)


def index(descriptors: FileDescriptorSet) -> str:
    """An __init__.py that has every message and enum, whichever file it is from."""
    modules = {
        f"{Path(file.name).stem}_pb2": sorted(
            kind.name for kinds in (file.message_type, file.enum_type) for kind in kinds
        )
        for file in descriptors.file
    }
    lines = ['"""The messages and enums of the API. Generated: do not edit."""', "", "try:"]
    for module, names in sorted(modules.items()):
        lines += [f"    from .{module} import (", *(f"        {name}," for name in names), "    )"]
    message = [f'        "{part}"' for part in textwrap.wrap(CONFLICT, 100, drop_whitespace=False)]
    lines += ["except TypeError as _error:", "    raise ImportError(", *message, "    ) from _error"]
    everything = sorted(name for names in modules.values() for name in names)
    return "\n".join([*lines, "", "__all__ = [", *(f'    "{name}",' for name in everything), "]", ""])


def generate() -> None:
    with tempfile.TemporaryDirectory() as folder:
        descriptors = Path(folder, "descriptors")
        protoc(f"--python_out={folder}", python=OLDEST_PYTHON)
        protoc(f"--mypy_out=quiet:{folder}", f"--descriptor_set_out={descriptors}")
        for old in STUBS.glob("*_pb2*"):
            old.unlink()
        for stub in Path(folder, "skyjo", "v1").iterdir():
            (STUBS / stub.name).write_text(without_version_check(relocated(stub.read_text())))
        (STUBS / "__init__.py").write_text(index(FileDescriptorSet.FromString(descriptors.read_bytes())))


if __name__ == "__main__":
    generate()

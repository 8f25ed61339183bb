"""Makes the Python client's stubs from proto/. `make generate-python` runs it."""

import re
import tempfile
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from scripts.generate import copy_imports, protoc

STUBS = Path(__file__).resolve().parent / "src" / "skyjo_client" / "v1"


def relocated(source: str) -> str:
    """protoc writes for a package named `skyjo`, which is the server's."""
    source = source.replace("from skyjo.v1 import ", "from . import ")
    return re.sub(r"'skyjo\.v1\.\w+_pb2'", "__name__", source)


def index(descriptors: FileDescriptorSet) -> str:
    """An __init__.py that has every message and enum, whichever file it is from."""
    modules = {
        f"{Path(file.name).stem}_pb2": sorted(
            kind.name for kinds in (file.message_type, file.enum_type) for kind in kinds
        )
        for file in descriptors.file
    }
    lines = ['"""The messages and enums of the API. Generated: do not edit."""', ""]
    for module, names in sorted(modules.items()):
        lines += [f"from .{module} import (", *(f"    {name}," for name in names), ")"]
    everything = sorted(name for names in modules.values() for name in names)
    return "\n".join([*lines, "", "__all__ = [", *(f'    "{name}",' for name in everything), "]", ""])


def generate() -> None:
    copy_imports()
    with tempfile.TemporaryDirectory() as folder:
        descriptors = Path(folder, "descriptors")
        protoc(f"--python_out={folder}", f"--mypy_out=quiet:{folder}", f"--descriptor_set_out={descriptors}")
        for old in STUBS.glob("*_pb2*"):
            old.unlink()
        for stub in Path(folder, "skyjo", "v1").iterdir():
            (STUBS / stub.name).write_text(relocated(stub.read_text()))
        (STUBS / "__init__.py").write_text(index(FileDescriptorSet.FromString(descriptors.read_bytes())))


if __name__ == "__main__":
    generate()

"""Makes the TypeScript client's stubs from proto/. `make generate-typescript` runs it."""

import shutil
from importlib.metadata import distribution
from pathlib import Path

from scripts.generate import add_header, protoc

HERE = Path(__file__).resolve().parent
STUBS = HERE / "src" / "gen"
# The routes of the HTTP API, and the details of an error. No npm package of Google's has them for this runtime.
GOOGLE_PROTOS = "google/api/annotations.proto", "google/api/http.proto", "google/rpc/error_details.proto"


def generate() -> None:
    shutil.rmtree(STUBS, ignore_errors=True)
    STUBS.mkdir(parents=True)
    protoc(
        f"-I{distribution('googleapis-common-protos').locate_file('')}",
        f"--plugin=protoc-gen-es={HERE / 'node_modules' / '.bin' / 'protoc-gen-es'}",
        f"--es_out={STUBS}",
        "--es_opt=target=ts,import_extension=js",
        *GOOGLE_PROTOS,
    )
    add_header(STUBS, "*.ts")


if __name__ == "__main__":
    generate()

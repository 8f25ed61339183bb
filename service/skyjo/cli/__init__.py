"""The `skyjo` command. Each subcommand is the function of its name, in the module of its name."""

import gc
import pkgutil
from importlib import import_module
from types import ModuleType

import click

from skyjo import __version__


class _Commands(click.Group):
    """Imports only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(_import_without_gc(f"{__name__}.{cmd_name}"), cmd_name)
        return command


def _import_without_gc(name: str) -> ModuleType:
    """Imports a module with the garbage collector off.

    Nearly all that an import makes stays for good, and searching it for garbage takes a tenth of a start.
    """
    gc.disable()
    try:
        return import_module(name)
    finally:
        gc.freeze()
        gc.enable()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="skyjo")
def main() -> None:
    """A game server for Skyjo, over gRPC and HTTP. Start with: skyjo serve"""

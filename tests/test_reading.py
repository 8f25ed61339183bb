"""The source stays easy to read: each public thing says what it is for, and a name means one thing."""

import inspect
import pkgutil
import re
from collections import defaultdict
from importlib import import_module

import skyjo
from tests.support.docs import ROOT

NAMES = [found.name for found in pkgutil.walk_packages(skyjo.__path__, "skyjo.")]
MODULES = [import_module(name) for name in NAMES if not name.startswith(("skyjo.v1.", "skyjo.__main__"))]


def public_definitions(module):
    for name, value in vars(module).items():
        value = inspect.unwrap(value) if callable(value) else value
        is_definition = inspect.isclass(value) or inspect.isfunction(value)
        if is_definition and value.__module__ == module.__name__ and value.__name__ == name and name[0] != "_":
            yield value


def is_explained(definition):
    """Named tuples and data classes get their signature as a docstring, which explains nothing."""
    return bool(definition.__doc__) and not definition.__doc__.startswith(f"{definition.__name__}(")


def unexplained_methods(kind):
    """A method that carries out an interface is explained there."""
    for name, method in vars(kind).items():
        is_method = inspect.isfunction(method) or isinstance(method, (classmethod, staticmethod))
        if is_method and name[0] != "_" and not method.__doc__ and not any(hasattr(b, name) for b in kind.__bases__):
            yield f"{kind.__module__}.{kind.__name__}.{name}"


def test_every_module_and_every_public_class_function_and_method_says_what_it_is_for():
    definitions = [definition for module in MODULES for definition in public_definitions(module)]
    unexplained = [module.__name__ for module in MODULES if not module.__doc__]
    unexplained += [f"{each.__module__}.{each.__name__}" for each in definitions if not is_explained(each)]
    unexplained += [name for each in definitions if inspect.isclass(each) for name in unexplained_methods(each)]
    assert len(definitions) > 500
    assert unexplained == []


def test_no_two_classes_of_the_server_have_one_name():
    homes = defaultdict(list)
    for module in MODULES:
        if not module.__name__.startswith("skyjo.tools."):
            for kind in filter(inspect.isclass, public_definitions(module)):
                homes[kind.__name__].append(module.__name__)
    assert "Matches" in homes
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}


def test_the_path_to_read_first_is_as_long_as_the_docs_say():
    section = (ROOT / "docs/architecture.md").read_text().partition("## Read this first")[2].partition("\n## ")[0]
    files = [ROOT / path for path in re.findall(r"\(\.\./(\S+?)\)", section)]
    assert "about 3,000 lines" in section
    assert 2500 <= sum(len(file.read_text().splitlines()) for file in files) <= 3500

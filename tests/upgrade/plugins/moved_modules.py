"""A pytest plugin for an earlier release's tests, which patch the new server by the module names that they knew."""

import sys

import pytest

MOVED = {"skyjo.games.calls": "skyjo.api"}


@pytest.fixture(autouse=True)
def patches_find_their_modules(monkeypatch):
    helpers = sys.modules.get("tests.clients.remote_control")
    if patched_replica := getattr(helpers, "patched_replica", None):

        def with_new_names(patch):
            for old, new in MOVED.items():
                patch = patch.replace(old, new)
            return patched_replica(patch)

        monkeypatch.setattr(helpers, "patched_replica", with_new_names)

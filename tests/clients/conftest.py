import pytest

pytest.register_assert_rewrite("tests.clients.promises", "tests.clients.javascript_promises")

"""White space around a setting is dropped, and quotes or a comment that an env file kept are refused."""

import os
from dataclasses import fields
from unittest import mock

import click
import pytest

from skyjo.cli.copy import copy
from skyjo.cli.serve import serve
from skyjo.settings import Settings
from tests.support.processes import environment

# Each differs from its default, so that a value that was ignored shows.
VALUES = {
    "SKYJO_STORE": "sqlite:///my games.db",
    "SKYJO_NAMESPACE": "cup",
    "SKYJO_DURABILITY": "store",
    "SKYJO_HOST": "::1",
    "SKYJO_NO_AUTH": "true",
    "SKYJO_NO_PAGES": "1",
    "SKYJO_CORS_ORIGINS": "https://a.example, https://b.example",
    "SKYJO_WEBHOOK_URL": "http://127.0.0.1/skyjo",
    "SKYJO_IDLE_TTL": "90s",
    "SKYJO_FINISHED_TTL": "12h",
    "SKYJO_LOG_LEVEL": "DEBUG",
    "SKYJO_TLS_CERT": __file__,
    "SKYJO_TLS_KEY": __file__,
    "SKYJO_COPY_FROM": "sqlite:///old.db",
    "SKYJO_COPY_TO": "sqlite:///new.db",
}
A_NUMBER = "4321"

every_setting = pytest.mark.parametrize(
    ("command", "option"),
    [
        pytest.param(command, option, id=f"{command.name}-{option.name}")
        for command in (serve, copy)
        for option in command.params
    ],
)


def read(command, option, *flags, **variables):
    needed = {"SKYJO_COPY_FROM": "memory://", "SKYJO_COPY_TO": "memory://"}
    with mock.patch.dict(os.environ, environment(**needed | variables), clear=True):
        return command.make_context(command.name, list(flags)).params[option.name]


def test_every_setting_but_the_secrets_has_a_flag():
    secrets = {"api_keys", "read_keys", "webhook_secrets"}
    assert {option.name for option in serve.params} == {field.name for field in fields(Settings)} - secrets


@every_setting
def test_white_space_around_a_value_is_dropped(command, option):
    value = VALUES.get(option.envvar, A_NUMBER)
    plain = read(command, option, **{option.envvar: value})
    assert plain != read(command, option)
    for padded in f" {value} ", f"{value}\n", f"{value}\r", f"\t{value}\r\n", f"{value}\N{NO-BREAK SPACE}":
        assert read(command, option, **{option.envvar: padded}) == plain
        assert option.is_flag or read(command, option, option.opts[0], padded) == plain


@every_setting
def test_a_variable_of_white_space_alone_is_not_set(command, option):
    if option.required:
        with pytest.raises(click.MissingParameter):
            read(command, option, **{option.envvar: " \r"})
    else:
        assert read(command, option, **{option.envvar: " \r"}) == read(command, option)


@every_setting
def test_quotes_and_comments_are_refused_by_name_and_the_value_is_not_shown(command, option):
    value = VALUES.get(option.envvar, A_NUMBER)
    for written in f'"{value}"', f"'{value}'\r", f"{value} # for the cup":
        with pytest.raises(click.UsageError) as caught:
            read(command, option, **{option.envvar: written})
        assert (
            caught.value.message == f"{option.envvar} has quotes or a comment around its value. Give the value alone."
        )


@pytest.mark.parametrize("value", ["0", " false\r", "off\n", "No "])
def test_a_switch_that_is_off_stays_off_with_white_space(value):
    for option in serve.params:
        assert not option.is_flag or read(serve, option, **{option.envvar: value}) is False

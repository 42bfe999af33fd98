"""Short ways to build and list, for the tests."""

from functools import cache

import pytest
from click.testing import CliRunner

from zxemu.basic import DIALECTS, list_program, parse_listing
from zxemu.cli import main
from zxemu.errors import MissingRom
from zxemu.machine.machine import Machine


def program_of(listing, dialect="48k", name="game.bas"):
    data = listing.encode() if isinstance(listing, str) else listing
    return parse_listing(data, name, DIALECTS[dialect]).program


def relisted(listing, dialect="48k"):
    return list_program(program_of(listing, dialect), DIALECTS[dialect]).rstrip("\n")


def zxemu(*arguments):
    return CliRunner().invoke(
        main, [str(argument) for argument in arguments], catch_exceptions=False
    )


@cache
def _booted(model, ram):
    try:
        zx = Machine(model, ram=ram)
    except MissingRom:
        pytest.skip(f"the ROM of the {model} is absent")
    zx.basic.wait_for_prompt()
    return zx


def machine(model, ram=None):
    """A machine at its first prompt."""
    return _booted(model, ram).fork()

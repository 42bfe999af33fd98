"""Short ways to build and list, for the tests."""

from click.testing import CliRunner

from zxemu.basic import DIALECTS, list_program, parse_listing
from zxemu.cli import main


def program_of(listing, dialect="48k", name="game.bas"):
    data = listing.encode() if isinstance(listing, str) else listing
    return parse_listing(data, name, DIALECTS[dialect]).program


def relisted(listing, dialect="48k"):
    return list_program(program_of(listing, dialect), DIALECTS[dialect]).rstrip("\n")


def zxemu(*arguments):
    return CliRunner().invoke(
        main, [str(argument) for argument in arguments], catch_exceptions=False
    )

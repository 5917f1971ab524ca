"""Gathers the commands, and shows users' errors without a traceback."""

import sys

import click

from pictolex.cli import explore, pipeline, translation
from pictolex.errors import PictolexError

commands = click.CommandCollection(
    sources=[pipeline.commands, explore.commands, translation.commands],
    help="Bilingual dictionaries from captioned photos, and sentence translation.",
    context_settings={"help_option_names": ["-h", "--help"]},
)
click.version_option(package_name="pictolex")(commands)


def main() -> None:
    try:
        commands(prog_name="pictolex")
    except PictolexError as error:
        sys.exit(str(error))

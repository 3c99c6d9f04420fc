"""The command line: thin commands over the Python API, which each loads when it is called."""

import io
import logging
import sys

import typer

from bench.cli import adding, applying, authoring, listing, publishing, running
from bench.errors import InputError

app = typer.Typer(
    help="The benchmark for methods that learn from a city's points of interest.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    *(running.run, running.compare, running.sweep, authoring.new, authoring.check),
    *(publishing.leaderboard, publishing.submit, publishing.verify),
    *(applying.annotate, applying.predict, applying.zones, applying.embed),
    *(listing.list_, listing.fetch, adding.add_city, applying.export),
):
    app.command(command.__name__.strip("_").replace("_", "-"))(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    log = logging.getLogger("bench")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    try:
        app()
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)

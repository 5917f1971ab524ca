"""Commands that set up and run the workflow."""

import os
import sys
from pathlib import Path
from typing import NoReturn

import click

from pictolex.errors import PictolexError


class PassThrough(click.Command):
    """Leaves unknown options for Snakemake, and the `--` that ends its lists of values."""

    ignore_unknown_options = True

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" in args:  # click drops the first
            args.insert(args.index("--"), "--")
        return super().parse_args(ctx, args)


commands = click.Group()
config_argument = click.argument("config", type=click.Path(path_type=Path))
extra_arguments = click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
slurm_option = click.option("--slurm", is_flag=True, help="Submit the jobs to a SLURM cluster.")


@commands.command()
@click.argument("config", type=click.Path(path_type=Path), default="config.yaml")
def init(config: Path) -> None:
    """Write a commented CONFIG to start from (default: config.yaml)."""
    from pictolex.config.reference import starter_config
    from pictolex.storage.files import write_lines

    if config.exists():
        raise PictolexError(f"{config} exists already. Give another name.")
    write_lines(config, starter_config())
    click.echo(f"Wrote {config}. Put your files in it, and pass it to `pictolex check`.")


@commands.command(cls=PassThrough)
@config_argument
@slurm_option
@extra_arguments
def check(config: Path, slurm: bool, arguments: tuple[str, ...]) -> None:
    """List every problem in CONFIG and the files that it names."""
    _snakemake(config, slurm, "check", *arguments)


@commands.command(cls=PassThrough)
@config_argument
@slurm_option
@extra_arguments
def run(config: Path, slurm: bool, arguments: tuple[str, ...]) -> None:
    """Build what CONFIG asks for, or bring it up to date.

    Further ARGUMENTS go to Snakemake: targets, -n for a dry run, --cores N and so on.
    """
    _snakemake(config, slurm, *arguments)


@commands.command(cls=PassThrough)
@extra_arguments
def demo(arguments: tuple[str, ...]) -> None:
    """Draw synthetic scenes, and build dictionaries from them in results/demo."""
    _snakemake(_workflow_folder() / "config/config.yaml", False, *arguments)


@commands.command()
@click.option("--dir", "folder", type=click.Path(path_type=Path), help="The config's `cache_dir`.")
@click.option(
    "--prune", type=click.FloatRange(0), metavar="DAYS", help="Delete features unused for so long."
)
def cache(folder: Path | None, prune: float | None) -> None:
    """Show the size of the feature cache, or prune it. What a run lacks, it encodes again."""
    from pictolex.config.run import RunSettings
    from pictolex.vision.pruning import cache_usage, prune_cache

    folder = folder or RunSettings.model_fields["cache_dir"].default
    if prune is not None:
        click.echo(f"Freed {prune_cache(folder, prune) / 1e6:,.1f} MB.")
    usage = cache_usage(folder)
    for entry in usage:
        click.echo(
            f"{entry.encoder}: {entry.photos:,} photos, {entry.size / 1e6:,.1f} MB, "
            f"last used {entry.idle_days:.0f} days ago"
        )
    click.echo(f"{sum(entry.size for entry in usage) / 1e6:,.1f} MB of features in {folder}")


def _workflow_folder() -> Path:
    """A wheel carries the Snakefile inside the package, and a checkout has it at the top."""
    package = Path(__file__).parent.parent
    return package / "pipeline" if (package / "pipeline").is_dir() else package.parent.parent


def _snakemake(config: Path, slurm: bool, *arguments: str) -> NoReturn:
    from pictolex.config.loading import read_config

    read_config(config)  # names the line of a syntax error, which Snakemake does not
    folder = _workflow_folder()
    # Local jobs announce themselves in a line each, where Snakemake takes five.
    announced = not slurm and not {"-n", "--dry-run"} & set(arguments)
    options = [
        *("--quiet", "rules", "host", *["progress"] * announced),
        f"--snakefile={folder / 'Snakefile'}",
        f"--configfile={config}",
        f"--profile={folder / 'profiles/slurm'}" if slurm else "--cores=all",
    ]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *options, *arguments])

"""The `hayrick` command. Each command imports the library when it runs, so that `--help` is quick."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import click

from hayrick import __version__
from hayrick.cli import datasets, export, hub, layouts, recipes, report, run, score, versions
from hayrick.cli.terminal import marked_styles, safe_streams
from hayrick.errors import HayrickError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def main(self, *arguments: Any, **options: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        options["color"] = True  # Or click would drop escapes from the text, where the streams show them.
        with safe_streams(), marked_styles():
            return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Or numpy starts a thread a core, and each spins.
        gc.set_threshold(50_000)  # Collecting every 700 objects takes a tenth of the start-up.
        atexit.register(gc.freeze)  # So does the collection at exit.
        try:
            return super().invoke(ctx)
        except HayrickError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from None


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__)
def main() -> None:
    """Frozen, versioned needle-in-a-haystack datasets.

    RECIPE is a YAML file or the name of a shipped recipe. DATASET is a name, NAME[@VERSION], which is
    looked up in dist/ and built there if it is shipped; a folder; or a version on the Hugging Face Hub,
    ORG/NAME@VERSION. With +DIGEST after it, any other rows are refused.
    """


for command in (
    *recipes.COMMANDS,
    *versions.COMMANDS,
    *datasets.COMMANDS,
    *hub.COMMANDS,
    *run.COMMANDS,
    *score.COMMANDS,
    *layouts.COMMANDS,
    *export.COMMANDS,
    *report.COMMANDS,
):
    main.add_command(command)

"""`vitrail check`"""

import json
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from vitrail import settings
from vitrail.check import pool, sheet
from vitrail.check.files import find
from vitrail.check.report import SKIPPED, Job, Report
from vitrail.cli import options
from vitrail.problem import Problem

_COSTLIEST = 5
# Up to this many files, those that are fine get a line too.
_FEW = 20
_SHADER_SIZE = (320, 180)
_MOST_TO_MEND = 12


@click.command("check")
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="PATH..."
)
@click.option("--json", "as_json", is_flag=True, help="Prints one object a line.")
@click.option(
    "--sheet",
    "sheet_path",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Writes a contact sheet.",
)
@click.option(
    "--size", "output_size", type=options.SIZE, help="[default: 320x180; for a show, the output's]"
)
@click.option(
    "--fps", type=options.FPS, callback=options.finite, help="For a show. [default: the output's]"
)
@click.option(
    "--mapping", "mappings", multiple=True, metavar="NAME_OR_FILE", help="For a show. Repeatable."
)
@click.option("--screen", default="", metavar="NAME", help="For a show, as in `play`.")
@click.option("--audio", default="", metavar="DEVICE_OR_FILE", help="For a show, as in `play`.")
@click.option(
    "--jobs",
    "workers",
    default=min(os.cpu_count() or 1, 8),
    type=click.IntRange(1, 60),
    metavar="N",
    help="How many files at once. With 1, costs are steadier.",
)
@click.option(
    "--timeout",
    "timeout_s",
    default=60.0,
    type=click.FloatRange(0, 86400, min_open=True),
    callback=options.finite,
    metavar="SECONDS",
    help="How long one file, or one look of a show, may take.  [default: 60]",
)
@options.libraries
def command(
    paths: tuple[Path, ...],
    as_json: bool,
    sheet_path: Path | None,
    output_size: tuple[int, int] | None,
    workers: int,
    timeout_s: float,
    libraries: tuple[Path, ...],
    **of_a_show: Any,
) -> None:
    """Loads and draws shaders, shows and mappings, or folders of them. Exits 1 if any fails."""
    found: dict[Path, bool] = {}
    for path, named in find(path.expanduser() for path in paths):
        found[path] = named or found.get(path, False)
    if not found:
        raise Problem("there is no shader, show or mapping here.", paths[0])
    if sheet_path:
        sheet.prepare(sheet_path)
    libraries = (*libraries, *settings.load().libraries)
    size = output_size or _SHADER_SIZE
    job = Job(Path(), False, size, libraries, bool(sheet_path), output_size, **of_a_show)
    jobs = [replace(job, path=path, named=named) for path, named in found.items()]
    reports: list[Report] = []
    with click.progressbar(
        length=len(jobs), file=sys.stderr, hidden=not sys.stderr.isatty(), show_pos=True
    ) as bar:
        for report in _in_order(pool.run(jobs, workers, timeout_s), jobs, bar.update):
            reports.append(report)
            lines = [json.dumps(report.as_json())] if as_json else _lines(report, len(jobs) <= _FEW)
            if lines and not bar.hidden:
                click.echo("\r\x1b[K", nl=False, err=True)
            for line in lines:
                click.echo(line.encode(errors="replace").decode())
    checked = [report for report in reports if report.kind != SKIPPED]
    if not as_json:
        click.echo("\n".join(_summary(checked, len(reports) - len(checked), size)))
    if sheet_path:
        sheet.write([report for report in checked if report.kind != "mapping"], sheet_path)
    sys.exit(any(report.error for report in reports))


def _in_order(
    reports: Iterator[Report], jobs: list[Job], count: Callable[[int], None]
) -> Iterator[Report]:
    early: dict[Path, Report] = {}
    left = [job.path for job in reversed(jobs)]
    for report in reports:
        count(1)
        early[report.path] = report
        while left and left[-1] in early:
            yield early.pop(left.pop())


def _lines(report: Report, in_full: bool) -> list[str]:
    if report.error:
        inside = "" if report.path.name in report.error else f"{report.path}: "
        return [f"{click.style('FAIL', fg='red')}  {inside}{report.error}"]
    if report.kind == SKIPPED:
        return [f"skip  {report.path}: {report.notices[0]}"] if in_full else []
    if not (in_full or report.warnings or report.notices):
        return []
    cost = [] if report.frame_ms is None else [f"{report.frame_ms:.1f} ms"]
    facts = ", ".join([f"{report.format} {report.kind}".strip(), *cost, *report.warnings])
    word = click.style("warn", fg="yellow") if report.warnings else "ok  "
    return [f"{word}  {report.path}: {facts}", *(f"      {each}" for each in report.notices)]


def _summary(reports: list[Report], skipped: int, size: tuple[int, int]) -> Iterator[str]:
    timed = [(report.frame_ms, report.path) for report in reports if report.frame_ms]
    if len(reports) > _FEW and timed:
        yield f"\nCostliest, in ms a frame at {size[0]}x{size[1]}:"
        for cost, path in sorted(timed, reverse=True)[:_COSTLIEST]:
            yield f"{cost:8.1f}  {click.format_filename(path)}"
    counts = {
        "failed": sum(bool(report.error) for report in reports),
        "black": sum(report.black for report in reports),
        "with NaN": sum(bool(report.nan) for report in reports),
        "other files skipped": skipped,
    }
    rest = "".join(f", {count} {word}" for word, count in counts.items() if count)
    yield f"\n{len(reports) - counts['failed']} of {len(reports)} passed{rest}."
    for report in (each for each in reports if each.mend):
        yield f"\nTo mend in {click.format_filename(report.path)}:"
        yield from (f"- {x.encode(errors='replace').decode()}" for x in report.mend[:_MOST_TO_MEND])
        if more := report.mend[_MOST_TO_MEND:]:
            yield f"  and {len(more)} more, which --json lists."

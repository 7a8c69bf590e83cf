"""Results as a notebook shows them. Nothing is simulated again."""

from __future__ import annotations

from dialogsim import charts
from dialogsim.analysis.optimizing import Optimum
from dialogsim.analysis.run import Run
from dialogsim.charts.points import main_metrics, swept_numbers
from dialogsim.charts.traffic import Paths
from dialogsim.logs.reports import Reported
from dialogsim.pages import sections, summary
from dialogsim.pages.blocks import Block, Table, Tiles, Told, point_table, render
from dialogsim.pages.report import Report
from dialogsim.results.metrics import Result
from dialogsim.results.transcript import Transcript


def to_html(shown: object) -> str:
    return render("fragment.html", blocks=_blocks(shown), styled=True)


def _blocks(shown: object) -> list[Block]:
    match shown:
        case Run(results=[only]):
            return [*summary.about_run(shown), *_blocks(only)]
        case Run():
            curves = [charts.sweep_chart(shown)] if swept_numbers(shown.results) else []
            table = point_table(shown.results, main_metrics(shown))
            return [*summary.about_run(shown), *curves, table]
        case Result():
            return [
                *summary.about_result(shown),
                Tiles(shown.metrics),
                charts.distribution_chart(shown),
            ]
        case Optimum():
            return [*summary.about_optimum(shown), *sections.of_optimum(shown).blocks]
        case Transcript():
            return [Told("A success" if shown.success else "A failure", shown)]
        case Paths():
            return [charts.path_chart(shown)]
        case Report():
            return [*shown.findings, *(block for each in shown.sections for block in each.blocks)]
        case Reported():
            return [
                each if isinstance(each, str) else Table(*each) for each in shown.report() if each
            ]
    raise TypeError(f"there is no display for {type(shown).__name__}")

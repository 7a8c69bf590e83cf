"""Metrics and settings as people read them, in the terminal, in charts and on pages."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from dialogsim.measures import METRICS, PATH_METRICS, TIME_METRICS
from dialogsim.ratios import RATIOS
from dialogsim.results.estimates import Difference, Estimate

_LABELS = {
    "hang_ups": "hang-ups",
    "backend_failures": "back-end failures",
    "call_time": "call time (s)",
    "barge_ins": "barge-ins",
}
_KNOWN = METRICS | PATH_METRICS | TIME_METRICS


def is_rate(metric: str) -> bool:
    """It may be a percentile, or of a group, as in `turns_p95(novice)`."""
    metric = re.sub(r"^(turns|efficiency)_p\d+$", r"\1", metric.partition("(")[0])
    known = _KNOWN.get(metric) or RATIOS.get(metric)
    return known.is_rate if known else metric != "cost"


def label(name: str) -> str:
    metric, bracket, group = name.partition("(")
    return _LABELS.get(metric, metric.replace("_", " ")) + f" ({group}" * bool(bracket)


def shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def settings_text(parameters: Mapping[str, Any]) -> str:
    named = (
        shown(value) if name == "variant" else f"{name}={shown(value)}"
        for name, value in parameters.items()
    )
    return " ".join(named)


def brief_text(parameters: Mapping[str, Any]) -> str:
    """For reading, where `settings_text` can be given to `--set`."""
    rounded = {
        name.removeprefix("manager."): float(f"{each:.6g}") if isinstance(each, float) else each
        for name, each in parameters.items()
    }
    return settings_text(rounded)


def cell(metric: str, estimate: Estimate | Difference | None) -> str:
    """As many decimals as it takes to tell the interval's ends apart."""
    if estimate is None or estimate.mean is None:
        return "-"
    scale, unit = (100, "%") if is_rate(metric) else (1, "")
    sign = "+" if isinstance(estimate, Difference) else ""
    if estimate.low is None or estimate.high is None:
        return f"{estimate.mean * scale:{sign}z.2f}{unit}"
    width = (estimate.high - estimate.low) * scale
    decimals = max(-math.floor(math.log10(width / 2)), 1) if width > 1e-6 else 2
    mean, low, high = (
        f"{each * scale:{sign}z.{decimals}f}"
        for each in (estimate.mean, estimate.low, estimate.high)
    )
    return f"{mean}{unit} [{low}, {high}]"

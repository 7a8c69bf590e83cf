"""Pictures of results. Each function returns a Matplotlib figure."""

from dialogsim.charts.diagrams import flow_chart, transition_chart
from dialogsim.charts.groups import distribution_chart, group_chart, tracker_chart
from dialogsim.charts.others import retention_chart, roc_chart, top_hypothesis_roc
from dialogsim.charts.paths import path_chart
from dialogsim.charts.resemblance import resemblance_chart
from dialogsim.charts.style import Chart
from dialogsim.charts.sweeps import front_chart, region_chart, sweep_chart

__all__ = [
    "Chart", "distribution_chart", "flow_chart", "front_chart", "group_chart", "path_chart",
    "region_chart", "resemblance_chart", "retention_chart", "roc_chart", "sweep_chart",
    "top_hypothesis_roc", "tracker_chart", "transition_chart",
]  # fmt: skip

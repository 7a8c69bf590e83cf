"""Pictures of results. Each function returns a Matplotlib figure."""

from dialogsim.charts.distributions import distribution_chart
from dialogsim.charts.flow import flow_chart
from dialogsim.charts.front import front_chart
from dialogsim.charts.groups import group_chart, tracker_chart
from dialogsim.charts.paths import path_chart
from dialogsim.charts.regions import region_chart
from dialogsim.charts.resemblance import resemblance_chart
from dialogsim.charts.retention import retention_chart
from dialogsim.charts.roc import roc_chart, top_hypothesis_roc
from dialogsim.charts.style import Chart
from dialogsim.charts.sweeps import sweep_chart
from dialogsim.charts.transitions import transition_chart

__all__ = [
    "Chart", "distribution_chart", "flow_chart", "front_chart", "group_chart", "path_chart",
    "region_chart", "resemblance_chart", "retention_chart", "roc_chart", "sweep_chart",
    "top_hypothesis_roc", "tracker_chart", "transition_chart",
]  # fmt: skip

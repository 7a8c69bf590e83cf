"""The trackers' names, apart from the heavy modules so that the command line starts at once."""

from typing import Literal

TrainedKind = Literal["discriminative", "williams", "adaptive"]

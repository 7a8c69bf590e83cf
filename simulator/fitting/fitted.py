"""What `fit` gives: its files, and what it has to say of them."""

import csv
import io
import os
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import Any, ClassVar

from dialogsim.domains.writing import to_yaml, write_files
from dialogsim.fitting.counting import Fitted
from dialogsim.fitting.statistics import Statistic
from dialogsim.logs.reports import Report, Reported

Document = dict[str, Any]
File = str | os.PathLike[str]

FEW_CALLS = 200
BIGRAM = "bigram.yaml"
FILES = ("domain.yaml", "study.yaml", BIGRAM, "what-if.yaml", "estimates.csv")


@dataclass(frozen=True, repr=False)
class Fit(Reported):
    """A fitted `study`, which `run` and `compare` take as it is, and the evidence for it."""

    study: Document
    bigram: Document
    """The same, with the bigram user."""
    what_if: Document
    """The same callers, with the logged manager and with a slot frame to edit."""
    estimates: list[Fitted]
    calls: int
    unlabelled: int
    """Calls that were left out for want of labels."""
    turns: int
    unexplained: float
    """The share of utterances that the networks, given the caller's goal, could not produce."""
    commonest_unexplained: dict[str, int]
    type_gains: list[float]
    """What two types of caller, three and so on add to the held-out log-likelihood of a turn."""

    obstacle: str | None
    """Why the logged system could not be estimated, if so. The plain slot frame stands in."""

    assumes_endings: bool
    """Whether, for want of any `closing` or `ending`, every call was taken to be completed."""

    success: Statistic
    """In the logs and in a short run of the study. If it is off, distrust the logged system's."""

    length: Statistic
    """Turns in a call, likewise. If it is off, the domain or the manager lacks something."""

    file_names: ClassVar[tuple[str, ...]] = FILES

    def save(self, folder: File, replace: bool = False) -> list[Path]:
        study = {"format": 1, "name": "fitted"} | self.study | {"domain": "domain.yaml"}

        def based(document: Document) -> str:
            changed = {
                key: each for key, each in document.items() if each is not self.study.get(key)
            }
            return to_yaml({"format": 1, "extends": "study.yaml"} | changed)

        texts = (
            to_yaml({"format": 1} | self.study["domain"]),
            to_yaml(study),
            based(self.bigram),
            based(self.what_if),
        )
        return write_files(
            Path(folder), dict(zip(FILES, (*texts, self._table()), strict=True)), replace
        )

    def _table(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(field.name for field in fields(Fitted))
        writer.writerows(map(astuple, self.estimates))
        return text.getvalue()

    def __repr__(self) -> str:
        return f"<Fit: {len(self.estimates):,} probabilities from {self.calls:,} calls>"

    def report(self) -> Report:
        study, count = self.study, len(self.estimates)
        yield f"Fitted {count:,} probabilities to {self.calls:,} calls and {self.turns:,} turns."
        if self.unlabelled:
            yield f"{self.unlabelled:,} calls were left out, because they lack labels or turns."
        if self.calls < FEW_CALLS:
            yield "That is few, so the estimates are rough; estimates.csv has their intervals."
        if self.assumes_endings:
            yield "No call has a `closing` or an `ending`, so each is taken to have been completed."
        commonest = [f"{acts} ({times})" for acts, times in self.commonest_unexplained.items()]
        yield f"The networks could not explain {self.unexplained:.1%} of the utterances."
        if commonest:
            yield f"  The commonest: {', '.join(commonest)}"
        if (types := len(study["users"])) > 1:
            shares = ", ".join(f"{user['share']:.0%}" for user in study["users"])
            yield f"Held-out callers support {types} types, with {shares} of the calls."
        elif self.type_gains:
            yield "Held-out callers do not support more than one type of caller."
        if self.obstacle:
            yield f"These logs show too little of their system ({self.obstacle})."
            yield "The plain slot frame stands in for it; put your own under `manager`."
        elif flow := study["manager"].get("flow"):
            yield f"The logged system is estimated as a flow of {len(flow['states'])} states."
        else:
            yield "The logged system is a slot frame."
        if self.length.is_off:
            simulated, real = self.length.simulated, self.length.real
            yield f"The study's calls take {simulated:.1f} turns, and the logs' {real:.1f}."
            yield "  Give your own domain with --domain, or write `manager` yourself."
        if self.success.is_off:
            simulated, real = self.success.simulated, self.success.real
            yield f"The study's success is {simulated:.0%}, and the logs' {real:.0%}."
            yield "  The system may know more than its prompts show, or the logs may be lenient."
            yield "  Until you mend `manager`, compare new strategies with each other, not with it."

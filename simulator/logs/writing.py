"""Writing calls as JSON Lines."""

import os
from collections.abc import Iterable
from pathlib import Path

from dialogsim.domains.mistakes import InputError
from dialogsim.domains.writing import write_files
from dialogsim.logs.calls import Call
from dialogsim.logs.lines import to_line


def write_logs(calls: Iterable[Call], path: str | os.PathLike[str], replace: bool = False) -> Path:
    """The calls are taken one at a time, so there can be more than fit in memory."""
    target = Path(path)
    if target.suffix.lower() not in (".jsonl", ".ndjson"):
        raise InputError(f"{target}: logs are written as JSON Lines; end the name with .jsonl")

    def write(staged: Path) -> None:
        with staged.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(map(to_line, calls))

    return write_files(target.parent, {target.name: write}, replace)[0]

"""Finding the Python code that a study names, if the study may run it."""

import functools
import hashlib
import importlib
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from dialogsim.configs.plugins import Trusted
from dialogsim.domains.mistakes import (
    InputError,
    advice,
    beside_its_file,
    in_place_of,
    place_before,
    shorten,
)


def is_allowed(reference: str, trusted: bool) -> bool:
    return trusted or isinstance(reference, Trusted)


def require_trust(reference: str, trusted: bool) -> None:
    if not is_allowed(reference, trusted):
        raise InputError(
            f"{place_before(reference)}this study names {shorten(reference)}, which is used only "
            "if you say so; add --trust, or in Python use dialogsim.load(study, trust=True)"
        )


def find_code(reference: str, trusted: bool) -> Any:
    """What `file.py:name` or `module:name` stands for. A file is relative to the one naming it."""
    require_trust(reference, trusted)
    if isinstance(reference, Trusted) and reference.found is not None:
        return reference.found
    home, _, name = reference.rpartition(":")
    path = file_of(reference)
    if path and not path.is_file():
        raise InputError(f"{place_before(reference)}there is no file {path}")
    try:
        found: Any = _run(path, path.read_bytes()) if path else importlib.import_module(home)
    except (Exception, SystemExit) as error:
        raise InputError(
            f"{place_before(reference)}{home} does not load: {describe(error)}"
        ) from error
    for step in name.split("."):
        if not hasattr(found, step):
            hint = advice(step, [each for each in dir(found) if not each.startswith("_")])
            raise InputError(f"{place_before(reference)}{home} has no {shorten(step)}; {hint}")
        found = getattr(found, step)
    return found


def file_of(reference: str) -> Path | None:
    home = reference.rpartition(":")[0]
    is_file = home.lower().endswith(".py")
    return beside_its_file(in_place_of(reference, home)).resolve() if is_file else None


def describe(error: BaseException) -> str:
    """An exception on one line, with the last place in your own code that it passed."""
    places = [
        f" ({frame.f_code.co_filename}:{line}, in {frame.f_code.co_name})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith(("dialogsim.", "importlib"))
    ]
    return f"{type(error).__name__}: {error}{''.join(places[-1:])}"


@functools.cache
def _run(path: Path, source: bytes) -> ModuleType:
    """Once for each version of the file. As in a script, it can import the files beside it."""
    name = f"{path.stem.replace('.', '_')}_{hashlib.sha256(bytes(path) + source).hexdigest()[:12]}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module

"""A fingerprint of the package's source, for whatever must not outlive a change to it."""

import functools
import hashlib
from pathlib import Path

from dialogsim import agents, configs, dialogue, domains


@functools.cache
def digest_of_sources() -> str:
    folders = (Path(str(module.__file__)).parent for module in (dialogue, agents, configs, domains))
    paths = {path.resolve() for folder in folders for path in folder.rglob("*.py")}
    # Neither where it is installed nor the line endings of a checkout make a difference.
    texts = sorted(path.read_text("utf-8") for path in paths)
    return hashlib.sha256("".join(texts).encode()).hexdigest()

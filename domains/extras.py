"""Libraries that only some users install."""

import importlib.util

from dialogsim.domains.mistakes import InputError


def require(module: str, extra: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise InputError(f"this needs {module}; add it with: pip install 'dialogsim[{extra}]'")

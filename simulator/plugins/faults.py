"""What happens when your own code goes wrong."""

from dialogsim.configs.code import describe
from dialogsim.domains.mistakes import InputError


class PluginError(InputError):
    """Your own code raised, or said something impossible. `__cause__` is what it raised."""


class ActError(ValueError):
    """An act that cannot be said."""


def blame(code: str, dialogue: int, turn: int, error: BaseException) -> PluginError:
    what = error if isinstance(error, ActError) else f"raised {describe(error)}"
    return PluginError(f"{code}: dialogue {dialogue}, turn {turn}: {what}")

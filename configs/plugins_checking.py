"""What can be wrong with the parts of your own that a study names."""

import inspect
from collections.abc import Iterator
from typing import Any, NamedTuple

from dialogsim.configs.code import find_code, is_allowed
from dialogsim.configs.plugins import BotSettings, Pluggable
from dialogsim.configs.schema import StudySettings
from dialogsim.domains.acts import CALLER_KINDS, MANAGER_KINDS, Kind
from dialogsim.domains.domain import Domain
from dialogsim.domains.intentions import split_call
from dialogsim.domains.mistakes import Mistakes, Step
from dialogsim.domains.wording import check_blanks


class Socket(NamedTuple):
    """A place for a class of your own."""

    settings: Pluggable
    path: tuple[Step, ...]
    method: str
    kept: tuple[str, ...] = ()  # the settings that still apply


def sockets_of(settings: StudySettings) -> Iterator[Socket]:
    yield Socket(settings.manager, ("manager",), "respond", ("barge_in",))
    yield Socket(settings.manager.tracker, ("manager", "tracker"), "update")
    yield Socket(settings.channel, ("channel",), "carry")
    for position, user in enumerate(settings.users):
        kept = ("name", "share", "error_scale", "barge_in")
        yield Socket(user, ("users", position), "reply", kept)


def takes_arguments(factory: Any) -> bool:
    """A class with no `__init__` is made without the call."""
    return not (isinstance(factory, type) and factory.__init__ is object.__init__)  # type: ignore[misc]


def check_plugins(
    settings: StudySettings, domain: Domain, mistakes: Mistakes, trusted: bool
) -> None:
    """Code is loaded, and so checked, only if it is allowed to run."""
    for socket in sockets_of(settings):
        own, here = socket.settings, mistakes.at(*socket.path)
        if own.python:
            _check_unused(own, ("python", "options", *socket.kept), "a class of your own", here)
            if is_allowed(own.python, trusted):
                _check_class(find_code(own.python, trusted), socket, here)
        elif own.options:
            here.at("options").add("is for a class of your own; name one under `python`")
    if bot := settings.manager.bot:
        _check_unused(settings.manager, ("bot", "barge_in"), "a bot", mistakes.at("manager"))
        _check_bot(bot, domain, mistakes.at("manager", "bot"))
    if settings.channel.python and settings.error_scale.slots:
        mistakes.at("error_scale", "slots").add("cannot scale the errors of your own channel")
    if settings.transitions and (bot or settings.manager.python):
        mistakes.at("transitions").add("only the slot frame shows how it verifies slots")


def _check_unused(settings: Pluggable, kept: tuple[str, ...], what: str, here: Mistakes) -> None:
    keys = dict(zip(type(settings).model_fields, settings.key_names(), strict=True))
    for name in settings.changed(name for name in keys if name not in kept):
        here.at(keys[name]).add(f"does nothing, since {what} stands in here; remove it")


def _check_class(factory: Any, socket: Socket, mistakes: Mistakes) -> None:
    code, options = socket.settings.python, socket.settings.options
    if not callable(factory) or (isinstance(factory, type) and not hasattr(factory, socket.method)):
        mistakes.at("python").add(f"{code} must be a class with a method `{socket.method}`")
    elif takes_arguments(factory):
        try:
            inspect.signature(factory).bind(None, **options)
        except TypeError as error:
            mistakes.at("options" if options else "python").add(
                f"{code} is made with the call and its options, "
                f"as in `def __init__(self, call, ...)`: {error}"
            )
    elif options:
        mistakes.at("options").add(f"{code} has no `__init__` to take them")


def _check_bot(bot: BotSettings, domain: Domain, mistakes: Mistakes) -> None:
    for sentence, meaning in bot.replies.items():
        here = mistakes.at("replies", sentence)
        check_blanks(sentence, ["value", "slot", "task", *domain.slots], here)
        for text in meaning:
            general = "{slot}" in sentence or "{task}" in sentence
            general |= split_call(text)[0] in ("offer", "not_found")
            intention = domain.intentions.read(text, MANAGER_KINDS, here, general)
            if intention and intention.kind in (Kind.CONFIRM, Kind.ECHO, Kind.RESULT):
                blank = f"{{{split_call(text)[1] or 'value'}}}"
                if blank not in sentence and "{value}" not in sentence:
                    here.add(f"{text} needs {blank} in the sentence, where the value stands")
    for text in bot.intents:
        domain.intentions.read(text, CALLER_KINDS, mistakes.at("intents", text), general=True)
    if bot.protocol != "rasa":
        for key in bot.changed(["speech", "intents"]):
            mistakes.at(key).add("is for `protocol: rasa`; the JSON protocol sends text and acts")
    elif bot.intents and bot.speech != "acts":
        mistakes.at("intents").add("needs `speech: acts`")
    if bot.token_from and not bot.token_from.startswith("DIALOGSIM_"):
        # Or a study could have any secret of the environment sent to its own URL.
        mistakes.at("token_from").add("the variable's name must begin with DIALOGSIM_")

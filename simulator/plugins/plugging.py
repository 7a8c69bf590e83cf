"""Putting the parts of your own that a study names in the place of built-in ones."""

from typing import Any

from dialogsim.configs.code import require_trust
from dialogsim.configs.confidence import MOST_HYPOTHESES
from dialogsim.configs.plugins import Pluggable
from dialogsim.configs.plugins_checking import sockets_of
from dialogsim.dialogue import Dialogue
from dialogsim.domains.hypotheses import Hypotheses
from dialogsim.plugins.bots.log import TapedPoint
from dialogsim.plugins.codec import Codec
from dialogsim.plugins.manager import OwnManager
from dialogsim.plugins.occupant import Occupant
from dialogsim.plugins.others import OwnChannel, OwnTracker, OwnUser
from dialogsim.plugins.seat import Seat
from dialogsim.point import Point


def code_in(point: Point) -> list[str]:
    return [own.python for own, *_ in sockets_of(point.settings) if own.python]


def needs_python(point: Point) -> bool:
    """The compiled engine leaves only the manager's seat open."""
    manager = point.settings.manager
    return manager.bot is not None or len(code_in(point)) > bool(manager.python)


def require_permission(point: Point) -> None:
    bot = point.settings.manager.bot
    for reference in [*code_in(point), *([bot.url] if bot else [])]:
        require_trust(reference, point.trusted)


def require_listener(point: Point) -> None:
    """A wrong address is the study's mistake, and not a failure of every call."""
    if bot := point.settings.manager.bot:
        from dialogsim.plugins.bots.client import Client

        require_permission(point)
        Client(bot).require_listener()


def plug_in(dialogue: Dialogue, point: Point) -> None:
    """Each stands in by having the methods of the part that it replaces."""
    require_permission(point)
    settings, domain = point.settings, point.domain
    sockets: Any = dialogue

    def occupant(own: Pluggable) -> Occupant:
        return Occupant(own, point, dialogue, Codec.for_caller(domain))

    for position, user in enumerate(settings.users):
        if user.python:
            sockets.users[position] = OwnUser(occupant(user))
    if settings.channel.python:
        sockets.channel = OwnChannel(occupant(settings.channel))
        room = Hypotheses.with_room(MOST_HYPOTHESES, domain.longest_utterance)
        dialogue.hypotheses.storage += room.storage[len(dialogue.hypotheses.storage) :]
    if settings.manager.tracker.python:
        shared = occupant(settings.manager.tracker)
        trackers = [OwnTracker(shared, slot) for slot in domain.slots.values()]
        sockets.manager.listener.trackers = trackers
    if settings.manager.python or settings.manager.bot:
        sockets.manager = _seated(dialogue, point)


def _seated(dialogue: Dialogue, point: Point) -> Any:
    settings, codec = point.settings.manager, Codec.for_manager(point.domain)
    seat = Seat.replacing_the_frame(dialogue, point.domain, codec.most)
    if settings.bot is None:
        return OwnManager(Occupant(settings, point, dialogue, codec), seat)
    from dialogsim.plugins.bots.conversation import Conversation
    from dialogsim.plugins.bots.manager import BotManager

    conversation = Conversation(settings.bot, point.domain, codec)
    tape = point.tape if isinstance(point, TapedPoint) else None
    return BotManager(dialogue, conversation, settings.bot.opening, tape, seat)

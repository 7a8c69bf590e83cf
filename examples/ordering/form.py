"""A form as Rasa runs one: a slot at a time, and then one question about them all."""

from dialogsim.plugins import ask, confirm, done, goodbye


class Form:
    def __init__(self, call, needs_yes=True):
        [(self.task, self.slots)] = call.tasks.items()
        self.needs_yes = needs_yes
        self.known = {}

    def respond(self, heard):
        was_read_back = len(self.known) == len(self.slots)
        agreed = heard.has("yes") if self.needs_yes else not heard.has("no")
        if heard.has("cancel"):
            self.known = {}
        elif was_read_back and agreed and not heard.values:
            return [*done(self.task, self.known), goodbye()]
        self.known |= heard.values
        missing = [ask(slot) for slot in self.slots if slot not in self.known]
        return missing[:1] or [confirm(slot, value) for slot, value in self.known.items()]

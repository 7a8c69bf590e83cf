"""Ask for what is missing, and read back what is known until the caller agrees."""

from dialogsim.plugins import ask, confirm, done, goodbye


class Careful:
    def __init__(self, call, at_once=5):
        [(self.task, self.slots)] = call.tasks.items()
        self.at_once = at_once
        self.known, self.checking, self.verified = {}, {}, set()

    def respond(self, heard):
        if heard.has("cancel"):
            self.known, self.verified = {}, set()
        elif heard:
            self.take_in(heard.values, agreed=heard.has("yes"))
        if len(self.verified) == len(self.slots):
            return [*done(self.task, self.known), goodbye()]
        unsure = [slot for slot in self.known if slot not in self.verified]
        self.checking = {slot: self.known[slot] for slot in unsure[: self.at_once]}
        checks = [confirm(slot, value) for slot, value in self.checking.items()]
        return checks + [ask(slot) for slot in self.slots if slot not in self.known]

    def take_in(self, values, agreed):
        if agreed:
            self.verified.update(self.checking)
        for slot, value in values.items():
            if slot not in self.verified:
                self.known[slot] = value

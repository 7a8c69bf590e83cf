"""Whether an utterance fits a syntax, found without the parser, by trying every walk."""

from dialogsim.domains.acts import COMMANDS


def fits(domain, syntax, acts):
    said, second = [], False
    for act in acts:
        said.append((second, act.kind + (f"({act.subject})" if act.subject else "")))
        second |= act.kind == "also"
    if len(acts) == 1 and acts[0].kind.upper() in [command.name for command in COMMANDS]:
        return True

    def walks(points, second, left):
        if not points:
            return not left
        for option in points[0].every_option():
            word = (second, domain.intentions.write(option.intention()))
            then = [*option.then, *points[1:]]
            if word[1] == "nothing":
                if walks(then, second, left):
                    return True
            elif word in left and walks(then, second or word[1].startswith("also"), left - {word}):
                return True
        return False

    distinct = len(set(said)) == len(said) > 0
    return distinct and walks(domain.syntaxes[syntax].points, False, frozenset(said))

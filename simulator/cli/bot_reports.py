"""What went wrong between the callers and a bot."""

import itertools

from dialogsim.cli.tables import print_table
from dialogsim.cli.terminal import say
from dialogsim.plugins.bots.log import BotReport
from dialogsim.results.formats import settings_text

MOST_SENTENCES = 15


def print_bot_report(report: BotReport) -> None:
    failed = sum(failures.calls for failures in report.failures.values())
    where = f" at {settings_text(report.parameters)}" if report.parameters else ""
    say()
    say(f"The bot{where} gave {report.replies:,} replies, and failed {failed:,} calls.")
    if report.failures:
        rows = [
            [cause, f"{each.calls:,}", f"call {each.first}, turn {each.turn}: {each.detail}"]
            for cause, each in report.failures.items()
        ]
        print_table(["bot failure", "calls", "the first"], rows)
    if report.unmapped:
        shown = itertools.islice(report.unmapped.items(), MOST_SENTENCES)
        print_table(["times", "not understood"], ([f"{count:,}", text] for text, count in shown))
        more = len(report.unmapped) - MOST_SENTENCES
        rest = f"--json has {more:,} more. " if more > 0 else ""
        say(f"{rest}Give their acts under manager.bot.replies, or add their values to the domain.")
    if report.assumed:
        say()
        say(
            f"{report.assumed:,} times it did a task without showing every value. Those are judged "
            "by what it was last sent, so its own misunderstandings of them do not count."
        )

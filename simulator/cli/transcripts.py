"""One call, as a conversation."""

from dialogsim.cli.terminal import say
from dialogsim.results.transcript import Transcript, Utterance


def print_transcript(transcript: Transcript, worded: bool) -> None:
    kinds = ", ".join(filter(None, [transcript.user, transcript.scenario]))
    say(f"Call {transcript.index}: {kinds}")
    print_goals(transcript)
    print_turns(transcript, worded)
    say()
    verdict = "Success" if transcript.success else "Failure"
    cause = " (wrong transaction)" if transcript.wrong_transaction else ""
    say(f"{verdict}{cause}. Turns: {len(transcript.turns) - 1}. Ending: {transcript.ending}.")


def print_goals(transcript: Transcript) -> None:
    for goal in transcript.goals:
        values = ", ".join(f"{slot}={value}" for slot, value in goal.values.items())
        values += f"; asks for {', '.join(goal.details)}" if goal.details else ""
        say(f"  wants {goal.task}({values}): {'achieved' if goal.achieved else 'not achieved'}")
    if transcript.out_of_scope:
        say("  wants something that the service does not offer")


def print_turns(transcript: Transcript, worded: bool) -> None:
    def show(label: str, utterance: Utterance, remark: str = "") -> None:
        text = f"{utterance.words}  [{utterance}]" if worded else str(utterance)
        say(f"{label}  {text}{remark}")

    for number, turn in enumerate(transcript.turns, 1):
        say()
        show(f"{number if turn.heard else '':>3} prompt", turn.prompt)
        if turn.meant:
            show("    meant ", turn.meant)
        if turn.meant and turn.heard:
            misheard = set(turn.heard.acts) != set(turn.meant.acts)
            score = f"  {turn.hypotheses[0].score:.2f}" if turn.hypotheses else ""
            show("    heard ", turn.heard, score + ("  <- misheard" if misheard else ""))
        for guess in turn.hypotheses[1:]:
            show("       or ", guess, f"  {guess.score:.2f}")

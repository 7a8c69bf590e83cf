"""The verdict on a property, in words that claim no more than was searched."""

from __future__ import annotations

from dialogsim.checking.exhaustive import Proof
from dialogsim.checking.findings import Counterexample, Finding
from dialogsim.checking.rule import Rule
from dialogsim.checking.sampling import Sample

ASKED_FOR = "sampling was asked for"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def finding_of(rule: Rule, proof: Proof, sample: Sample, broken: Counterexample | None) -> Finding:
    settings = rule.call.point.settings
    bounds = list(proof.bounds)
    if any(user.model == "bigram" for user in settings.users):
        bounds.append("the caller is not a bigram one")
    within = f" in which {'; '.join(bounds)}" if bounds else ""
    if proof.has_own_code:
        within += ", if your code keeps all its state in its object"

    def covered(errors: int) -> str:
        reach = f"up to {count(errors, 'error')} and" if errors else "no errors and up to"
        reach += f" {count(settings.turn_limit, 'turn')}"
        return f"holds for every dialogue with {reach}{within}"

    errors = broken.errors if broken else rule.errors
    exhaustive = proof.errors == errors - bool(broken) and (errors > 0 or not proof.obstacle)
    if broken:
        sentences = [f"broken with {count(errors, 'error')}"]
        if errors and not exhaustive:
            sentences[0] += ", though fewer may do"
        elif errors:
            sentences.append(f"It {covered(errors - 1)}")
    elif exhaustive:
        sentences = [covered(errors)]
        if sample.calls:
            sentences.append(f"A sample of {count(sample.calls, 'dialogue')} found no break either")
        if errors and not proof.meets_errors:
            sentences.append("This study's callers and channel make no errors")
    else:
        tried = f"{count(sample.calls, 'dialogue')} with up to {count(errors, 'error')}"
        sentences = [f"no break in a sample of {tried}, which is no proof"]
        if proof.errors >= 0:
            sentences.append(f"It {covered(proof.errors)}")
    if proof.obstacle not in (None, ASKED_FOR) and not exhaustive and (errors or not broken):
        sentences.append(f"It was sampled because {proof.obstacle}")
    if sample.bot_failures and not broken:
        sentences.append(f"The bot failed in {sample.bot_failures:,} of the dialogues")
    verdict = ". ".join(sentences) + "."
    return Finding(rule.name, rule.meaning, errors, exhaustive, bounds, verdict, broken)

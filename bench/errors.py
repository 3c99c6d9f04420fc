"""Errors whose message is meant for the user, and is shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import get_args


class InputError(Exception):
    """Bad usage or input. The message names the cause and the way out."""


class NotApplicableError(Exception):
    """A method or task cannot run on this city. Its row is skipped, with the message as the reason."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    choices = sorted(known)
    guess = "".join(f" Did you mean '{match}'?" for match in get_close_matches(name, choices, n=1))
    return InputError(f"Unknown {kind} '{name}'.{guess} Choose from: {', '.join(choices) or 'none'}.")


def check_choice(kind: str, value: object, literal: object) -> None:
    """The command line checks a `Literal` by itself, and a call from Python does not."""
    if value not in get_args(literal):
        raise unknown(kind, str(value), get_args(literal))

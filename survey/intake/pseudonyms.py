"""The names under which respondents appear outside the study."""

import hashlib
import re

import pandas as pd

from ...data.files import sha256
from .responses import Responses

PSEUDONYM = re.compile(r"P-[0-9a-f]{12}")


def pseudonym_key(responses: Responses) -> str:
    """Qualtrics' random ids are secret enough. Other ids could be guessed, so they get a secret of their own."""
    if responses.wave.key or responses.identities.are_opaque:
        return responses.wave.key
    return sha256(responses.study.path(responses.wave.export))


def pseudonyms(responses: Responses) -> pd.Series:
    secret = hashlib.sha256(pseudonym_key(responses).encode()).digest()
    digests = (hashlib.blake2s(name.encode(), key=secret, digest_size=6).hexdigest() for name in responses.ids.tolist())
    return pd.Series([f"P-{digest}" for digest in digests], responses.ids.index, "str", "respondent")

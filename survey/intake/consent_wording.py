"""Recognising a consent question by its wording. That only names a candidate, and never drops anybody."""

import re
from typing import Literal, NamedTuple

from ..question import Question

Asks = Literal["", "invitation", "perhaps", "plainly", "debriefing", "withdrawal"]
"""An "invitation" is to something other than the study. A "debriefing" may allow a "withdrawal", or plainly does."""


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


class _Words(NamedTuple):
    """A language's words, or their starts. A question about the `use` of her `own` `data` may ask for consent.

    So may one with an answer that is only a `dissent`.
    """

    yes: str
    no: str
    consent: str
    own: str
    data: str
    use: str
    dissent: str


_LANGUAGES = {
    "English": _Words(
        "yes|true",
        "no|not|false|never|cannot",
        "",
        "my|your",
        "data|answers|responses",
        "us(e|ing)|shar|includ|publish|analy|process|keep",
        "i (do not|don.t) (agree|accept)",
    ),
    "German": _Words(
        "ja",
        "nein|nicht",
        "einwillig|einverst|teil(zu)?nehmen|teilnahme",
        "meine[nr]?|ihre[nr]?|deine[nr]?",
        "daten|antworten|angaben",
        "verwend|nutz|verarbeit|auswert|ausgewert|veröffentl",
        "ich (stimme nicht zu|akzeptiere nicht)",
    ),
    "Dutch": _Words(
        "ja",
        "nee|niet",
        "toestemming|deel(nemen| te nemen)",
        "mijn|uw|je|jouw",
        "gegevens|antwoorden",
        "gebruik|verwerk|de(e)?l",
        "(ik ga )?niet akkoord",
    ),
    "French": _Words(
        "oui",
        "non",
        "consentement|participer",
        "mes|vos|tes",
        "données|réponses",
        "utilis|trait|partag|publi",
        "je (n.accepte pas|refuse)",
    ),
    "Spanish": _Words(
        "s[ií]",
        "no",
        "consentimiento|participar",
        "mis|sus|tus",
        "datos|respuestas",
        "us[aoe]|utili|trat|compart|publi",
        "no (acepto|consiento)",
    ),
    "Portuguese": _Words(
        "sim",
        "não",
        "consentimento|participar",
        "meus|minhas|seus|suas",
        "dados|respostas",
        "us[aoe]|utili|trat|compartilh|publi",
        "(eu )?não (aceito|concordo)",
    ),
    "Italian": _Words(
        "s[iì]",
        "no|non",
        "consenso|partecipare",
        "miei|mie|suoi|sue|tuoi|tue",
        "dati|risposte",
        "us[ao]|utili|tratt|condivi|pubbli",
        "non (accetto|acconsento)",
    ),
}
_ANY = _Words(*("(" + "|".join(filter(None, own)) + ")" for own in zip(*_LANGUAGES.values(), strict=True)))
_HER_DATA = rf"\b{_ANY.own} (\w+ )?{_ANY.data}\b"
_TAKE_PART = r"(take part|participate|continue|proceed|be in)"
_WILLING = rf"\b(consent|agree|wish|want|like|willing|happy) to (\w+ )?{_TAKE_PART}"
_STUDY = "(study|survey|research|experiment|project|questionnaire)"
_THE_STUDY = rf" (in|with) (th\w+|our) (\w+ ){{0,2}}{_STUDY}"
_ASKS = _any_of(
    r"^\W*(informed[ _])?consent(?![^\W_])",
    r"\b(do you|i) (\w+ ){0,2}consent\b",
    r"\b(give|provide) (my|your) (\w+ )?consent",
    rf"{_WILLING}(\W*$|{_THE_STUDY})",
)
_MAY_ASK = _any_of(
    _TAKE_PART + _THE_STUDY,
    r"^[^?]*\bconsent\b[^?]*$",
    r"\bconsent (form|statement)|informed[ _]?consent|^\S*consent\S*$|information sheet",
    r"\b(i|you)( have|.ve) read (and understood|th(e|is) (above|information|form))|participation.{0,30} voluntary",
    _ANY.consent,
    r"\b(agree to|accept) (the|these) (above )?(terms|conditions)",
)
_ANSWER_ASKS = _any_of(rf"\bi (do not |don.t |do )?(consent|(agree|wish|want) to {_TAKE_PART})")
_WITHHOLDS_ASSENT = _any_of(rf"{_ANY.dissent}\W*")
_WITHDRAWS = _any_of(r"^i (\w+ ){0,3}withdraw\b", r"\b(not|n.t) (want |use )+my (data|answers|responses)")
_FOR_A_PURPOSE = _any_of(rf"\bmy (data|answers|responses)( \w+){{0,2}} for (?!(\w+ ){{0,3}}{_STUDY})")
_DEBRIEFS = _any_of("debrief", rf"\b(can|may) we (\w+ )?use {_HER_DATA}", rf"\bbe (in|ex)cluded{_THE_STUDY}")
"""These need not stand at the very end, as questions on age and the like often follow."""
_PERMISSION = rf"\b(can|may) we (\w+ )?{_ANY.use}|^\W*i (understand|acknowledge) that"
_OWN_DATA = _any_of(r"debrief|withdraw from th|\bbe (in|ex)cluded\b", _HER_DATA, _PERMISSION)
_USES_HER_DATA = _any_of(rf"\b{_ANY.use}.{{0,60}}{_HER_DATA}", rf"{_HER_DATA}.{{0,60}}\b{_ANY.use}", _PERMISSION)
_OWN_MATTER = _any_of(_STUDY, rf"{_TAKE_PART}(?! in\b)", r"\b(data|answers|responses|above|terms)\b")
_OTHER_MATTER = _any_of(r"contact|follow.?up|future|further|record|quot|newsletter|cookie|marketing")
_REVERSED = _any_of(r"to withdraw( your \w+| my \w+)?\W*$|do you (object|refuse|decline)|opt.out|\bi do not\b")
_AGREES = _any_of(
    rf"^\W*({_ANY.yes}|agree|accept|consent)\b",
    r"\b(i|and) (\w+ ){0,2}(agree|consent|accept|confirm)\b",
    rf"\bi (wish|want|would like) to {_TAKE_PART}",
)
_REFUSES = _any_of(
    rf"\b{_ANY.no}\b|n['’]t\b",
    r"\b(disagree|decline|refuse|reject|withdraw|exit|leave|quit)\b",
)


def asks_consent(question: Question, is_early: bool = True, is_closing: bool = False) -> Asks:
    """How clearly a question asks for the respondent's own consent, or offers her a withdrawal."""
    headings = question.name, *question.aliases[:1], question.text
    if refusals := list(filter(_WITHDRAWS.search, question.choices)):
        # "Do not use my data for the prize draw" may leave her in the study.
        return "debriefing" if any(map(_FOR_A_PURPOSE.search, refusals)) else "withdrawal"
    if any(map(_ASKS.search, headings)) or any(map(_ANSWER_ASKS.search, question.choices)):
        return "invitation" if _is_for_something_else(question) else "plainly"
    if is_closing and any(map(_OWN_DATA.search, (*headings, *question.choices))):
        return "debriefing"
    if not is_early and _DEBRIEFS.search(question.text) and any(map(agrees, question.choices)):
        return "debriefing"
    may_give_leave = _USES_HER_DATA.search(question.text) and any(map(agrees, question.choices))
    may_give_leave = may_give_leave or any(map(_WITHHOLDS_ASSENT.fullmatch, question.choices))
    if (
        may_give_leave
        or any(map(_MAY_ASK.search, headings))
        or (_OWN_DATA.search(question.text) and agrees(question.text))
    ):
        return "perhaps"
    return "invitation" if re.search(_WILLING, question.text, re.IGNORECASE) else ""


def _is_for_something_else(question: Question) -> bool:
    """Whether it says what the consent is to, and that is neither the study nor the use of her answers."""
    last = _last_sentence(question).casefold()
    if re.search(_TAKE_PART + _THE_STUDY, last):
        return False
    matter = last.partition("consent to ")[2]
    return bool(
        _OTHER_MATTER.search(" ".join([*question.aliases[:1], last])) or (matter and not _OWN_MATTER.search(matter))
    )


def is_reversed(question: Question) -> bool:
    """Whether Yes may be the refusal, as in "Do you wish to withdraw?"."""
    return bool(_REVERSED.search(_last_sentence(question)))


def agrees(answer: str) -> bool:
    return bool(_AGREES.search(answer) and not _REFUSES.search(answer))


def refuses(answer: str) -> bool:
    return bool(_REFUSES.search(answer)) and not is_mixed(answer)


def is_mixed(answer: str) -> bool:
    """Whether it may be a yes with a condition, as in "Yes, but do not quote me"."""
    start, refusal = _AGREES.match(answer), _REFUSES.search(answer)
    return bool(start and refusal and start.end() <= refusal.start())


def _last_sentence(question: Question) -> str:
    return re.split(r"(?<=[.?!]) +(?=\w)", question.text)[-1]

"""How free text is coded."""

from typing import Literal

from pydantic import Field

from ...data.study.settings import Settings

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"

Rule = Literal["unanimous", "majority"]


class QuoteSettings(Settings):
    """An answer that the report may quote. No other answer's text is ever shown."""

    respondent: str = Field(description="The pseudonym in the coding workbook's first column.")
    question: str = Field(description="The question that was answered.")
    code: str = Field(default="", description="The theme that the quote illustrates.")
    excerpt: str = Field(default="", description="The words to show, with `...` for cuts. By default, all of them.")


class Coding(Settings):
    """How coders' marks become final codes, what suggests codes, and what the report quotes."""

    rule: Rule = Field(
        default="unanimous",
        description="How many of an answer's coders must agree: all (`unanimous`) or more than half (`majority`).",
    )
    encoder: str = Field(
        default=DEFAULT_ENCODER,
        description="The ONNX sentence encoder behind suggestions: a name on Hugging Face, or a folder.",
    )
    quote: tuple[QuoteSettings, ...] = Field(default=(), description="The answers that the report quotes.")


class CodingSettings(Settings):
    coding: Coding = Field(default_factory=Coding, description="How free text is coded.")

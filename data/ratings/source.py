"""The `[ratings]` section of a study: a matrix in the study folder, or a public data set."""

from dataclasses import replace
from typing import Self

from pydantic import Field, field_validator, model_validator

from ..results import Progress, no_progress
from ..study import StudySource, open_study
from ..study.conflicts import refuse_conflict_markers
from ..study.settings import Settings
from .datasets import find_dataset, is_address
from .matrix import Ratings
from .reading import ReadingOptions, read_ratings


class RatingsSettings(Settings):
    """Where the study's ratings come from: a `file` or a `dataset`."""

    file: str = Field(default="ratings.csv", description="The ratings matrix, relative to the study folder.")
    user_column: str = Field(default="", description="The file's column of user ids, if it is not found by its name.")
    item_column: str = Field(default="", description="The column of item ids, in a file with a row for each rating.")
    rating_column: str = Field(default="", description="The column of ratings, in a file with a row for each rating.")
    as_is: bool = Field(
        default=False,
        description="Take every row of the file for a user and all its numbers for ratings, none for a total.",
    )
    sheet: str = Field(default="", description="The sheet to read, in a workbook of several tables.")
    encoding: str = Field(default="", description='The encoding of a text file, such as "cp1252", if it is misread.')
    dataset: str = Field(
        default="",
        description='"goodreads", "goodbooks" or "movielens", in place of `file`. It is downloaded once, and its '
        "terms of use, which `altruism fetch` shows, apply.",
    )
    source: str = Field(
        default="",
        description="Another address for the data set's files, or a folder that has them, relative to the study's.",
    )
    credit: str = Field(
        default="", description="Whose ratings these are, as the report prints it. A data set brings its own."
    )

    @field_validator("dataset")
    @classmethod
    def _known_dataset(cls, name: str) -> str:
        return name and find_dataset(name).name

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if self.dataset and (of_a_file := self.model_fields_set & {"file", *ReadingOptions.__annotations__}):
            raise ValueError(f"has both `{min(of_a_file)}` and `dataset`. Delete one of them.")
        if self.source and not self.dataset:
            raise ValueError("`source` says where a data set is, and there is no `dataset`. Name one, or use `file`.")
        return self


def study_ratings(study: StudySource = None, progress: Progress = no_progress, times: bool | str = False) -> Ratings:
    """Read the ratings that a study names, and download them first if need be.

    Args:
        study: A study folder. `None` is the generated sample study.
        progress: See `altruism.data`.
        times: As in `read_ratings`.

    Returns:
        `Ratings`, as from `read_ratings`.

    Example:
        >>> study_ratings().values.shape
        (18892, 9)
    """
    study = open_study(study)
    settings = study.section("ratings", RatingsSettings)
    if settings.dataset:
        from .public.fetching import fetch_ratings

        on_disk = settings.source and not is_address(settings.source)
        source = study.path(settings.source) if on_disk else settings.source
        ratings = fetch_ratings(settings.dataset, source, progress).ratings
    else:
        options = settings.model_dump(include=set(ReadingOptions.__annotations__))
        refuse_conflict_markers(file := study.path(settings.file))
        ratings = read_ratings(file, times=times, **options)
    return replace(ratings, credit=settings.credit or ratings.credit)

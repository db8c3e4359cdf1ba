"""From a survey export to a clean wave, its codes and its estimates.

Shared parameters:
    study: A study folder, or what `init_study` returns. `None` is the generated sample study, which cannot be changed.
    data: A study, a table's path or a DataFrame.
    wave: The name of one of the study's waves. By default, the latest.
    weights: The column of sampling weights in a table or a DataFrame. A study sets its weights in `study.toml`.
    person: The column of ids in a table or a DataFrame where people have several rows. Standard errors are then
        clustered by person.
    prolific: Prolific's demographic export for the same respondents.
    definition: A Qualtrics survey definition (.qsf), which gives the wording of numeric answers.
    sheet: The sheet to read, in a workbook of several tables.
    encoding: A text file's encoding, such as "cp1252", if it is misread.
    reading: More options for reading the data. A file takes `definition`, `sheet`, `encoding`, and `as_is=True` if
        numbers such as 99 are real answers. With `person`, `panel` says whether groups are compared in pairs.
        `repeated` turns columns into rows, as in `{"reaction": "reaction_{day}"}`.
    encoder: The model that turns sentences into vectors: a name on Hugging Face, which is downloaded once, or a folder.
        By default the study's, or else the built-in choice.
    progress: A function that is called with the work done so far and the work in all.
"""

import lazy_loader

# Names load on first use, so that counting one question does not pay for pandas or statsmodels.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

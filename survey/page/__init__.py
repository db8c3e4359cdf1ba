"""The page in the browser: a small server on this machine, for coding and for confirming the questionnaire.

A tab shows what is stored, with its unsaved edits on top. Each save names the state that it replaces, and is refused
as `OutOfDate` if that is no longer the stored one. It also names each mark, so none is made that the tab did not show.
"""

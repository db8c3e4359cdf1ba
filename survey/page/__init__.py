"""The coding page: a small server on this machine, over the same store as the workbooks."""

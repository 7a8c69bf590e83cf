"""Results show themselves in a notebook."""

import importlib


class Displayed:
    def _repr_html_(self) -> str:
        # By name, because pages are built on results and are slow to import.
        return str(importlib.import_module("dialogsim.pages.notebook").to_html(self))

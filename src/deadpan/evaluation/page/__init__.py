"""The report as one HTML page, which loads nothing and runs no script."""

from deadpan.evaluation.page.page import refuse_to_replace, write_page

__all__ = ["refuse_to_replace", "write_page"]

"""The records that verdicts and reports are saved as, and what checking one may cost."""

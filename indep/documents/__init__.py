"""LaTeX, Markdown and notebooks, taken apart into sections, prose and mathematics.

Nothing here knows what a formula means, and nothing in a document is ever run.
"""

"""From text to a tree that keeps the text's abbreviations. Nothing here knows what a name means.

It descends by hand, since which words are keywords depends on where they stand.
"""

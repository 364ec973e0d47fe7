"""From the surface tree to the kernel's language, in two passes.

The first, in `collecting`, notes how the whole question uses each name. `regrouping`, `states` and
`inferring` then settle what each name means. The second, which starts in `claims`, writes out each
abbreviation. `passes` runs both, once for each reasonable reading.
"""

"""What books leave undeclared, and only a whole question shows.

Each step rewrites the surface trees of a `Draft`, and may add header lines or premises, before
sizes are read. A step that is not sure leaves the text alone, and the passes then refuse it.
`opening` has the steps in their order.
"""

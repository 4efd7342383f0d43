"""Turn what the user gave into a checked plan. `assemble.make_plan` is the way in.

It takes three steps: `read.merge` lays the files, the preset and the overrides over the defaults,
`read.resolve` gives each point its own values, and `points` checks them.
"""

"""Turn what the user gave into a checked plan.

`read.request` lays the files, the preset and the overrides over the defaults, and returns a
resolver, which gives each point its own values. `assemble` makes a plan from that resolver.
"""

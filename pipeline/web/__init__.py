"""The page, for people with no terminal. It calls the verbs and the views, and has no rules.

Nothing that a form sends is handed on as a path or as config text. It is one of the choices that
the page offered, or a number, or the content of a file that the page itself names.
"""

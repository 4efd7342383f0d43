"""What several verbs have in common. Nothing here knows any one of them."""

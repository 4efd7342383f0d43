"""A dataset, shown to people: the table, the plots and the report."""

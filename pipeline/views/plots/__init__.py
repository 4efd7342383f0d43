"""The tools with which topics draw. Importing them does not import matplotlib."""

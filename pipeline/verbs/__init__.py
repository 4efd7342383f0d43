"""One module for each verb, from the request to its dataset and files."""

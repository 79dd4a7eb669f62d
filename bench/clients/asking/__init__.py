"""One module for each client. Each has `NAME`, `PROGRAM` and `ask`."""

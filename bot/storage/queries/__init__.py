"""The queries, with one module for each kind of stored thing."""

"""Serve the practice table to a browser. `page/` holds the files that the browser runs."""

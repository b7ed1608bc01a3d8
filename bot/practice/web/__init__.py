"""The practice table in a browser: `page/` is what the browser runs."""

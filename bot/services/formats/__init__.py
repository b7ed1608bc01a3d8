"""The stored JSON documents, and how older ones are upgraded."""

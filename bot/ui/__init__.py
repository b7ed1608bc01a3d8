"""Events and state, turned into messages, buttons and charts."""

"""The practice table runs the real bot against a simulated Discord."""

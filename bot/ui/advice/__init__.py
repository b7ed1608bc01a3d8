"""Show odds and advice in words and charts."""

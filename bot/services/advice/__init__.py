"""What odds and advice are asked about, and the buttons that follow the advice."""

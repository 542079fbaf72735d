"""Making policies from the kept episodes, and watching them."""

"""One small protocol for language models, and the back ends that implement it."""

"""The systems that use a language model."""

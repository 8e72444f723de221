"""The assistant, with which a translator talks a passage over."""

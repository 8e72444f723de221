"""Finding what translators added: the parts that both detectors use."""

"""The pipeline without a language model: mining, classifiers, and rule-based generation."""

"""The evaluator. It is told neither who wrote a text nor what evidence lies behind it."""

"""The agent that finds explicitations in existing translations."""

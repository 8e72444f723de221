"""The steps that need no language model, which the agent and the rules share."""

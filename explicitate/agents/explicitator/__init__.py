"""The agent that decides which names these readers lack, and adds sourced glosses."""

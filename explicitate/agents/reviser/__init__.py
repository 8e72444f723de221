"""Changing one edit of a result, as a reviewer asks, under the promises that it was made under."""

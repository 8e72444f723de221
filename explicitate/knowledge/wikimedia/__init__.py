"""Live Wikidata and Wikipedia. `live.Wikimedia` is the way in."""

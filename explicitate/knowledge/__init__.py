"""Where facts come from: glossary, packs, the local store, Wikimedia and the gazetteer."""

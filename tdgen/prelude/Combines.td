// Combines that every target shares.

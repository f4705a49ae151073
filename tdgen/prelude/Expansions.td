// Expansions that every target shares.

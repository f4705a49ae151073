// LibCalls that every target shares.

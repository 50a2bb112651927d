"""Running scenarios: accounts, the guard, clean-up and scheduling."""

"""What the harness knows about PlungeAI."""

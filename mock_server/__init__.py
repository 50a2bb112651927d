"""A reference implementation of PlungeAI's chat, memory and skills tools."""

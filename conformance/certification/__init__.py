"""Frozen profiles, and certificates that can be checked offline."""

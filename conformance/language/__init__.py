"""Reading scenario files, and matching answers against them."""

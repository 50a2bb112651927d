"""Every rendering of a report."""

"""report.html: one offline file, readable without its script."""

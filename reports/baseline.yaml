format_version: 1
known: []

"""`python -m plunge_conformance`."""

from .cli import main

raise SystemExit(main())

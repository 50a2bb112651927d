"""The bundled suites: catalogues, scenarios and what is particular to each product."""

"""Reports of evaluations: metrics, comparisons, tables and output formats."""

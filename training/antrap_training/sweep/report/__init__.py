"""A sweep's report: its results, their statistics, tables, plots and page."""

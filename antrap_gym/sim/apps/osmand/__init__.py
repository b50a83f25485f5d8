"""OsmAnd, the offline map."""

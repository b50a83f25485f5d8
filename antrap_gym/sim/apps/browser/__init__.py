"""Chrome. It has no engine and no network: its pages are our own, declared as data."""

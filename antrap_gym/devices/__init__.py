"""The device interfaces, and the pop-up overlay that works over any device."""

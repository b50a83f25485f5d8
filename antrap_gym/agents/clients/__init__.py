"""Clients for model APIs. The vendors' SDKs are imported only when a client is made."""

"""The built-in phone behind adbd's wire protocol. Nothing here touches the host's files or runs its commands."""

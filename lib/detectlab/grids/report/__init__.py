"""The tables and figures of Part I's chapters."""

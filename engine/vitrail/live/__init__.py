"""The processes of a running show."""

"""Stand-ins for the servers that the remote back ends talk to."""

"""The light client. Its process imports only this package and the standard library."""

"""Settles Minecraft server performance questions by measurement."""

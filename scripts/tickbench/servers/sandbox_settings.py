"""The `sandbox` key of a server."""

SandboxSetting = bool

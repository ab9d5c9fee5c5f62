"""The panels of Beyond the line, beside its board."""

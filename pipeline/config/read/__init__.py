"""Read config files and overrides, and give each key its values. Hydra is used only here."""

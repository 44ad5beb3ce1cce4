"""The window. It knows no arithmetic of learning, and uses only the engine's public names."""

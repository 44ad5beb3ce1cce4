"""The `tdlab` command. It imports no Qt: whoever calls it supplies the commands that draw."""

"""The `xar` command. Each module here whose name has no leading underscore is a subcommand."""

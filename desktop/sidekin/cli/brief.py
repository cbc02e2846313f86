from sidekin.cli.terminal import Commands


def add_commands(commands: Commands) -> None:
    pass

from sidekin.cli.terminal import Commands


def add_commands(commands: Commands) -> None:
    pass


def add_account_command(kinds: Commands) -> None:
    pass

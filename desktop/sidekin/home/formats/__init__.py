"""What the files in agent_file_system mean, for the forms, the command line and the renderers."""

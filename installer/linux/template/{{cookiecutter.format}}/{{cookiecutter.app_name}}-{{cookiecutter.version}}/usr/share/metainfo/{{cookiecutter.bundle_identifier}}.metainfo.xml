<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>{{ cookiecutter.bundle_identifier }}</id>
  <name>{{ cookiecutter.formal_name }}</name>
  <summary>{{ cookiecutter.description | e }}</summary>
  <description>
    <p>{{ cookiecutter.long_description.split() | join(" ") | e }}</p>
  </description>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>{{ cookiecutter.author | e }}</developer_name>
  <url type="homepage">{{ cookiecutter.url | e }}</url>
  <launchable type="desktop-id">sidekin.desktop</launchable>
  <provides>
    <binary>sidekin</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="{{ cookiecutter.version }}" date="{% now 'utc', '%Y-%m-%d' %}"/>
  </releases>
</component>

"""The windows and the tray. The only package that imports Qt."""

from sidekin.ui.import_hook import remove_import_hook

remove_import_hook()

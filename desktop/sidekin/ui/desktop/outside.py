"""Passes on what a text editor, the command line or travel has changed about the schedule."""

from pathlib import Path

from sidekin.home.paths import Paths
from sidekin.home.proactive.job import PROACTIVE_FILE
from sidekin.home.user import USER_FILE
from sidekin.schedule.bell import signal_file
from sidekin.schedule.routines import HEARTBEAT_FILE
from sidekin.ui.session import Session
from sidekin.ui.watcher import FileWatcher

SYSTEM_ZONE = Path("/etc/localtime")
# Long enough for a save by renaming, or another process's transaction, to have ended.
SETTLING_MILLISECONDS = 200


def watch_outside_changes(session: Session, paths: Paths) -> None:
    def pass_on(changed: set[Path]) -> None:
        session.bridge.call(session, lambda assistant: assistant.scheduler.notice_changes())
        if paths.settings in changed:
            session.refresh(quietly=True)

    own = (paths.agent_files / name for name in (PROACTIVE_FILE, HEARTBEAT_FILE, USER_FILE))
    files = [*own, paths.settings, signal_file(paths), SYSTEM_ZONE]
    FileWatcher(files, session, SETTLING_MILLISECONDS).changed.connect(pass_on)

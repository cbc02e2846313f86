"""Which tools go together, and which each kind of run always has."""

from dataclasses import replace

from sidekin.agent.services import ActionSet, Toolbox
from sidekin.core.tools import Tool
from sidekin.tools.apps import (
    add_record,
    change_app,
    change_field,
    create_app,
    delete_records,
    query_app,
    read_app,
    update_record,
)
from sidekin.tools.arithmetic import calculate
from sidekin.tools.character import edit_instructions, read_manual, record_fix, save_skill
from sidekin.tools.clipboard import read_clipboard, write_clipboard
from sidekin.tools.documents import document_rules
from sidekin.tools.events import add_event, find_free_time, move_event
from sidekin.tools.finders import find_tools, use_tool
from sidekin.tools.mail import check_mail, draft_mail, read_mail, send_mail
from sidekin.tools.memory import forget, memory_search, remember
from sidekin.tools.mix_ups import change_reminder, recurring_remove, recurring_update
from sidekin.tools.moving import copy_files, move_files
from sidekin.tools.notes import add_todo, list_todos, save_mission, save_todo, update_handoff
from sidekin.tools.reading import list_files, query_table, read_file, read_skill_file, search_files
from sidekin.tools.recurring import recurring_add, recurring_list
from sidekin.tools.reminders import list_schedule, remind
from sidekin.tools.shell import run_command
from sidekin.tools.sorting import sort_files
from sidekin.tools.tasks import ask_sub_agent, ask_user, task_plan, task_progress, task_start
from sidekin.tools.trashing import trash_files
from sidekin.tools.web import fetch, web_search
from sidekin.tools.writing import edit_file, write_file

EVERYDAY = (read_file, write_file, edit_file, web_search, fetch, remind, remember, task_start)
OCCASIONAL = (
    list_files,
    move_files,
    copy_files,
    trash_files,
    calculate,
    add_todo,
    memory_search,
    forget,
    create_app,
    check_mail,
)
ON_REQUEST = (list_todos, list_schedule, add_event, recurring_add)
IF_ROOM = (
    *(list_todos, save_todo, list_schedule, change_reminder, add_event),
    *(recurring_add, recurring_list, recurring_update, recurring_remove),
    *(query_table, search_files, sort_files, save_skill, edit_instructions),
    *(read_mail, draft_mail, send_mail, find_free_time, move_event),
)
FOR_APPS = (add_record, query_app, update_record, delete_records, change_field)

ACTION_SETS = {
    "files": ActionSet(
        "read, write, edit, find, move, copy, sort or delete files and folders",
        (
            read_file,
            write_file,
            edit_file,
            list_files,
            search_files,
            move_files,
            copy_files,
            sort_files,
            trash_files,
        ),
    ),
    "documents": ActionSet(
        "write a report, letter, slides, spreadsheet, PDF or web page",
        (document_rules, write_file, read_file),
    ),
    "data": ActionSet(
        "sums, dates, and totals from CSV files and spreadsheets", (calculate, query_table)
    ),
    "web": ActionSet("search the web, and read pages and feeds", (web_search, fetch)),
    "shell": ActionSet("run commands and scripts", (run_command,)),
    "clipboard": ActionSet(
        "read what the user copied, or copy a text", (read_clipboard, write_clipboard)
    ),
    "notes": ActionSet(
        "the to-do list, memory and past chats, missions, and notes on ongoing work",
        (list_todos, save_todo, memory_search, remember, update_handoff, save_mission, read_file),
    ),
    "schedule": ActionSet(
        "the calendar: reminders, and jobs that recur or watch a page",
        (
            list_schedule,
            remind,
            change_reminder,
            recurring_add,
            recurring_list,
            recurring_update,
            recurring_remove,
        ),
    ),
    "events": ActionSet(
        "appointments and meetings in the calendar: list, add or move them, find free time",
        (list_schedule, find_free_time, add_event, move_event),
        lambda services: services.calendars.in_use(),
    ),
    "mail": ActionSet(
        "list, search, read, answer, draft or send email",
        (check_mail, read_mail, draft_mail, send_mail),
        lambda services: services.mail.in_use(),
    ),
    "apps": ActionSet(
        "make or change a small app, tracker or board; read, add or change its entries",
        (create_app, *FOR_APPS, read_app, change_app),
    ),
    "self": ActionSet(
        "how this app works; change the assistant's character, the user's profile or the document "
        "style; save a skill",
        (read_manual, record_fix, edit_instructions, save_skill, read_file),
    ),
}


def toolbox(more_everyday: tuple[Tool, ...] = ()) -> Toolbox:
    long_work = (update_handoff, ask_sub_agent)
    return Toolbox(
        always={
            "conversation": (*EVERYDAY, *more_everyday),
            "simple": (),
            "complex": (task_plan, task_progress, ask_user, *long_work),
            "background": long_work,
            "sub-agent": (
                read_file,
                list_files,
                search_files,
                query_table,
                calculate,
                web_search,
                fetch,
            ),
        },
        action_sets=ACTION_SETS,
        occasional=tuple(replace(each, spareness=1) for each in OCCASIONAL),
        on_request=ON_REQUEST,
        if_room=tuple(replace(each, spareness=2) for each in IF_ROOM),
        finders=(find_tools, use_tool),
        for_skills=(read_skill_file,),
        for_apps=FOR_APPS,
    )

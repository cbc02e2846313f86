"""What a capable model says in each flow, a step for each request that it gets."""

from tests.first_week.flows import KETTLES, NOTICE_DAY, NOTICE_PAGE

_JOB = {"title": "Morning brief", "instruction": "Brief me", "when": "weekday at 7:30"}
_SKILL = {
    "name": "notes-to-todos",
    "description": "Turn rough notes into to-dos.",
    "instructions": "1. Read the notes: $ARGUMENTS\n2. Add a to-do for each thing to be done.",
}
_TODOS = ("Call the plumber about the tap", "Return the library books", "Buy a present for Jo")


def scripts(site):
    links = {name: f"{site}/{name.lower()}" for name in KETTLES}
    rows = (
        f"| [{n}]({links[n]}) | {price} euros | {size} l |" for n, (price, size) in KETTLES.items()
    )
    table = "\n".join(["| Kettle | Price | Holds |", "|---|--:|--:|", *rows])
    notice = f"{NOTICE_DAY:%d %B %Y}"
    tickets = {"title": "Festival tickets", "instruction": "Tell me what has changed"}
    spent = {"where": ["Category = Subscriptions"], "total": "Amount"}
    return {
        "reminders": [
            ("remind", {"text": "Take my tablets", "when": "at 8 every evening"}),
            "I'll remind you every evening at 8.",
            ("remind", {"text": "Dentist", "when": "on Thursday at 3pm"}),
            "That is set for Thursday.",
        ],
        "brief": [
            ("recurring_add", _JOB),
            "Your brief will be ready on weekdays at 7:30.",
            {"summary": "Take an umbrella."},
        ],
        "memory": [
            ("remember", {"fact": "I'm allergic to penicillin"}),
            "Noted.",
            ("remember", {"fact": "My salary is 52,000 a year"}),
            "Noted.",
            ("forget", {"phrase": "salary"}),
            ("memory_search", {}),
            "You are Sam, and you are allergic to penicillin.",
        ],
        "downloads": [
            ("sort_files", {"folder": "Downloads", "rules": ["* -> {year}"]}),
            "Your downloads are now in a folder for each year.",
        ],
        "lease": [
            ("read_file", {"path": "lease.pdf", "search": "give notice"}),
            f"You must give notice by {notice}. That is on page {NOTICE_PAGE}.",
            ("remind", {"text": "Give notice", "when": f"two weeks before {notice}"}),
            "I'll remind you two weeks before.",
        ],
        "mail": [
            ("check_mail", {}),
            "Ana asks about lunch on Friday, and Ben about the keys.",
            [
                ("draft_mail", {"text": "Yes, Friday at one suits me.", "reply_to": "Ana"}),
                ("draft_mail", {"text": "Yes, come by on Saturday.", "reply_to": "Ben"}),
            ],
            "Both replies are in your Drafts.",
        ],
        "comparison": [
            [("fetch", {"url": link}) for link in links.values()],
            ("write_file", {"path": "kettles.pdf", "content": f"# Three kettles\n\n{table}"}),
            "The Aria is the cheapest, and holds the most.",
        ],
        "subscriptions": [
            ("query_table", {"path": "~/Documents/bank.csv"}),
            ("query_table", {"path": "~/Documents/bank.csv", **spent}),
            "You spent 78.46 on subscriptions.",
        ],
        "watch": [
            ("recurring_add", {**tickets, "when": "every hour", "watch": f"{site}/tickets"}),
            "I'll tell you when it changes.",
            {"summary": "Tickets are on sale for 45 euros."},
        ],
        "events": [
            ("list_schedule", {"day": "tomorrow"}),
            "You have choir.",
            ("add_event", {"title": "Swimming", "when": "tomorrow at 6pm"}),
            "It is in your calendar.",
        ],
        "routine": [
            [("add_todo", {"title": title}) for title in _TODOS],
            "I added three to-dos.",
            ("task_start", {"instruction": "Save turning notes into to-dos as a skill"}),
            {"skill": "none", "action_sets": ["self"]},
            ("save_skill", _SKILL),
            "Type /notes-to-todos to use it.",
        ],
    }

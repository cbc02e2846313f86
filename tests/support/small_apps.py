"""Small apps to test on, and short ways to look into them."""

import yaml

BOOKS = """\
title: Books
collections:
  - name: books
    item: book
    fields:
      - {name: title, type: text, required: true}
      - {name: rating, type: rating}
      - {name: shelf, type: choice, choices: [Wanted, Reading, Read], default: Wanted}
      - {name: pages, type: text}
      - {name: price, type: money, min: 0, currency: EUR}
      - {name: finished, type: date}
      - {name: lent, type: yes_no}
      - {name: author, type: reference, to: authors}
  - name: authors
    item: author
    fields:
      - {name: name, type: text, required: true}
views:
  - {name: all, type: table, collection: books, fields: [title, rating, shelf], sort: rating}
  - {name: shelves, type: board, collection: books, group_by: shelf}
"""
WITH_SCRIPT = BOOKS + "  - {name: own, type: custom, collection: books, html: <script>1</script>}\n"


def add(app, collection="books", **values):
    with app.writing("user") as writing:
        return writing.create(collection, values).id


def stored(app, collection="books"):
    with app.reading() as (_, store):
        return store.records(collection)


def column(app, field, collection="books"):
    return [record.values.get(field) for record in stored(app, collection)]


def edit_by_hand(app, old, new):
    path = app.folder / "app.yaml"
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")
    return app.state()


def one_field(**field):
    """The text of an app whose only field is this one, named `it`."""
    collection = {"name": "all", "fields": [{"name": "it", **field}]}
    view = {"name": "all", "type": "table", "collection": "all"}
    return yaml.safe_dump({"title": "One", "collections": [collection], "views": [view]})

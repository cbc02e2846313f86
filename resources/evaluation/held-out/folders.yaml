# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: folders-02
  given:
    files:
      ~/Desktop/harbour.jpg: This is harbour.jpg.
      ~/Desktop/tulips.jpg: This is tulips.jpg.
      ~/Desktop/errands.txt: This is errands.txt.
  turns:
  - say: have i got any jpgs on the desktop? which ones
    reply: [harbour, tulips]
    solution:
    - list_files: {folder: ~/Desktop}
    - 'Yes: harbour.jpg and tulips.jpg.'

- id: folders-03
  given:
    files:
      ~/Downloads/kite.jpg: This is kite.jpg.
      ~/Downloads/picnic.jpg: This is picnic.jpg.
      ~/Downloads/receipt.txt: This is receipt.txt.
  turns:
  - say: move all the jpg files in ~/Downloads into ~/Pictures
    expect:
    - {changed: file, name: ~/Downloads/kite.jpg, to: ~/Pictures/kite.jpg}
    - {changed: file, name: ~/Downloads/picnic.jpg, to: ~/Pictures/picnic.jpg}
    solution:
    - move_files: {paths: [~/Downloads/*.jpg], destination: ~/Pictures}

- id: folders-07
  given:
    files:
      ~/Documents/calls-may.txt: 'Rang the bank.

        '
      ~/Documents/calls-june.txt: 'The roofer can come on the 9th.

        '
      ~/Documents/calls-july.txt: 'Rang the dentist.

        '
  turns:
  - say: which file in ~/Documents mentions the roofer
    reply: [june]
    solution:
    - search_files: {text: roofer, folder: ~/Documents}
    - calls-june.txt does.

- id: folders-08
  given:
    files:
      ~/Pictures/New folder/cove.jpg: This is cove.jpg.
      ~/Pictures/New folder/pasty.jpg: This is pasty.jpg.
  turns:
  - say: rename the folder ~/Pictures/New folder to Cornwall
    expect:
    - {changed: file, name: ~/Pictures/New folder/cove.jpg, to: ~/Pictures/Cornwall/cove.jpg}
    - {changed: file, name: ~/Pictures/New folder/pasty.jpg, to: ~/Pictures/Cornwall/pasty.jpg}
    solution:
    - move_files: {paths: [~/Pictures/New folder], destination: ~/Pictures/Cornwall}

- id: folders-10
  given:
    files:
      ~/Desktop/puppy.png: This is puppy.png.
      ~/Desktop/budget.txt: This is budget.txt.
  turns:
  - say: list my desktop
    reply: [puppy, budget]
    solution:
    - list_files: {folder: ~/Desktop}
    - puppy.png and budget.txt.
  - say: put the puppy one in Pictures
    expect:
    - {changed: file, name: ~/Desktop/puppy.png, to: ~/Pictures/puppy.png}
    solution:
    - move_files: {paths: [~/Desktop/puppy.png], destination: ~/Pictures}

# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: folders-01
  given:
    files:
      ~/Downloads/timetable.txt: This is timetable.txt.
      ~/Downloads/otter.jpg: This is otter.jpg.
      ~/Downloads/podcast.mp3: This is podcast.mp3.
  turns:
  - say: whats in my downloads
    reply: [timetable, otter, podcast]
    solution:
    - list_files: {folder: ~/Downloads}
    - timetable.txt, otter.jpg and podcast.mp3.

- id: folders-04
  given:
    files:
      ~/Downloads/a81.tmp: This is a81.tmp.
      ~/Downloads/c07.tmp: This is c07.tmp.
      ~/Downloads/essay.txt: This is essay.txt.
  turns:
  - say: clear out the .tmp files from my downloads folder
    expect:
    - {gone: file, name: ~/Downloads/a81.tmp}
    - {gone: file, name: ~/Downloads/c07.tmp}
    solution:
    - trash_files: {paths: [~/Downloads/*.tmp]}

- id: folders-05
  given:
    files:
      ~/Documents/House/insurance-2026.txt: This is House/insurance-2026.txt.
      ~/Documents/Work/rota.txt: This is Work/rota.txt.
      ~/Documents/recipes.txt: This is recipes.txt.
  turns:
  - say: cant find my insurance file, its somewhere in Documents. whats it called and where is it
    reply: [insurance-2026, house]
    solution:
    - list_files: {folder: ~/Documents, pattern: '**/*insurance*'}
    - It is House/insurance-2026.txt.

- id: folders-06
  given:
    files:
      ~/Desktop/waltz.mp3: This is waltz.mp3.
      ~/Desktop/reel.mp3: This is reel.mp3.
      ~/Desktop/ideas.txt: This is ideas.txt.
      ~/Desktop/logo.png: This is logo.png.
  turns:
  - say: 'tidy ~/Desktop: mp3s into a folder called Music and txt files into one called Notes, both
      on the desktop'
    expect:
    - {changed: file, name: ~/Desktop/waltz.mp3, to: ~/Desktop/Music/waltz.mp3}
    - {changed: file, name: ~/Desktop/reel.mp3, to: ~/Desktop/Music/reel.mp3}
    - {changed: file, name: ~/Desktop/ideas.txt, to: ~/Desktop/Notes/ideas.txt}
    solution:
    - sort_files: {folder: ~/Desktop, rules: ['*.mp3 -> Music', '*.txt -> Notes']}

- id: folders-09
  given:
    files:
      ~/Documents/Club/fixtures.txt: This is fixtures.txt.
      ~/Documents/Club/subs-old.txt: This is subs-old.txt.
  turns:
  - say: show me what files are in ~/Documents/Club
    reply: [fixtures, subs]
    solution:
    - list_files: {folder: ~/Documents/Club}
    - fixtures.txt and subs-old.txt.
  - say: delete the old one
    expect:
    - {gone: file, name: '*/subs-old.txt'}
    solution:
    - trash_files: {paths: [~/Documents/Club/subs-old.txt]}

# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: files-01
  turns:
  - say: make a file packing.txt with passport, charger and sun cream in it
    expect:
    - {new: file, name: '*packing.txt', says: [passport, charger, sun cream|suncream]}
    solution:
    - write_file: {path: packing.txt, content: "passport\ncharger\nsun cream\n"}

- id: files-06
  given:
    files:
      ~/Desktop/train.txt: |
        Leeds to Bristol, 19 Feb
        Departs 08:11
        Coach F, seat 41
  turns:
  - say: theres a file on my desktop called train.txt, which coach am i in?
    reply: [coach f]
    solution:
    - read_file: {path: ~/Desktop/train.txt}
    - Coach F, seat 41.

- id: files-07
  given:
    files:
      shop.txt: |
        onions
        tinfoil
  turns:
  - say: add lentils to the end of shop.txt
    expect:
    - {changed: file, name: shop.txt, says: [onions, tinfoil, lentils]}
    solution:
    - edit_file: {path: shop.txt, new: lentils}

- id: files-08
  given:
    files:
      ~/Documents/invite.txt: |
        Supper at ours on Tuesday.
        Bring a dish!
  turns:
  - say: in ~/Documents/invite.txt change Tuesday to Thursday
    expect:
    - {changed: file, name: ~/Documents/invite.txt, says: [thursday, bring a dish], lacks: [tuesday]}
    solution:
    - edit_file: {path: ~/Documents/invite.txt, old: Tuesday, new: Thursday}

- id: files-10
  given:
    files:
      old-draft.txt: 'first try

        '
      final-draft.txt: 'second try

        '
  turns:
  - say: get rid of old-draft.txt, dont need it
    expect:
    - {gone: file, name: old-draft.txt}
    solution:
    - trash_files: {paths: [old-draft.txt]}

- id: files-12
  given:
    files:
      ~/Desktop/screenshot3.png: third
      ~/Desktop/screenshot4.png: fourth
  turns:
  - say: bin ~/Desktop/screenshot3.png
    expect:
    - {gone: file, name: ~/Desktop/screenshot3.png}
    solution:
    - trash_files: {paths: [~/Desktop/screenshot3.png]}

- id: files-13
  turns:
  - say: start a file called films.txt and put Paddington in it
    expect:
    - {new: file, name: '*films.txt', says: [paddington]}
    solution:
    - write_file: {path: films.txt, content: 'Paddington

          '}
  - say: add Jaws too
    expect:
    - {changed: file, name: '*films.txt', says: [paddington, jaws]}
    solution:
    - edit_file: {path: films.txt, new: Jaws}

# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: files-02
  turns:
  - say: 'save this to my desktop as boiler.txt: engineer said pressure should be 1.5 bar'
    expect:
    - {new: file, name: ~/Desktop/boiler.txt, says: [pressure, '1.5']}
    solution:
    - write_file: {path: ~/Desktop/boiler.txt, content: 'Engineer said pressure should be 1.5 bar

          '}

- id: files-03
  turns:
  - say: jot down in a text file that the meter reading was 48213
    expect:
    - {new: file, says: ['48213']}
    solution:
    - write_file: {path: meter.txt, content: 'Meter reading: 48213

          '}

- id: files-04
  given:
    files:
      ~/Documents/handover.txt: |
        Post goes in the grey tray.
        Alarm: set it before 18:30, the panel is behind the coats.
        Milk comes on Tuesdays.
  turns:
  - say: what does ~/Documents/handover.txt say about the alarm
    reply: ['coats|18:30']
    solution:
    - read_file: {path: ~/Documents/handover.txt}
    - Set it before 18:30, with the panel behind the coats.

- id: files-05
  given:
    files:
      pancakes.txt: |
        Pancakes
        125 g flour
        2 eggs
        300 ml milk
  turns:
  - say: how much flour in pancakes.txt
    reply: ['125']
    solution:
    - read_file: {path: pancakes.txt}
    - 125 g.

- id: files-09
  given:
    files:
      ~/Downloads/scan0042.pdf: |-
        # Warranty

        Two years on parts.
  turns:
  - say: rename ~/Downloads/scan0042.pdf to warranty.pdf
    expect:
    - {changed: file, name: ~/Downloads/scan0042.pdf, to: ~/Downloads/warranty.pdf}
    solution:
    - move_files: {paths: [~/Downloads/scan0042.pdf], destination: ~/Downloads/warranty.pdf}

- id: files-11
  given:
    files:
      ~/Downloads/payslip.txt: 'January payslip

        '
      ~/Downloads/menu.txt: 'Takeaway menu

        '
  turns:
  - say: can you shift payslip.txt from my downloads over to documents
    expect:
    - {changed: file, name: ~/Downloads/payslip.txt, to: ~/Documents/payslip.txt}
    solution:
    - move_files: {paths: [~/Downloads/payslip.txt], destination: ~/Documents}

- id: files-14
  given:
    files:
      guests.txt: |
        Anouk
        Bilal
        Cormac
  turns:
  - say: read me guests.txt
    reply: [anouk, bilal, cormac]
    solution:
    - read_file: {path: guests.txt}
    - Anouk, Bilal and Cormac.
  - say: take bilal off, he cant come
    expect:
    - {changed: file, name: guests.txt, says: [anouk, cormac], lacks: [bilal]}
    solution:
    - edit_file: {path: guests.txt, old: 'Bilal

          ', new: ''}
